#pragma once

#include <cstdint>
#include <vector>

#include "core/kernel/shade.h"

namespace sounder::cpu {

/// The pixels from `begin` to before `end` of one row.
struct Stretch {
  int begin = 0;
  int end = 0;

  bool empty() const { return begin >= end; }
};

/// The shortest stretch that holds all of a row's pixels that aren't 0.
Stretch filled_part(const std::uint8_t* row, int width);
Stretch filled_part(const kernel::U32* row, int width);

/// Sets `near[x]` to the bitwise or of the pixels in a disc round `rows[x]`. `filled` starts
/// `radius` rows above the row at `rows`, and is empty for rows beyond the picture. `near` must be
/// all 0, and stays so outside the stretch that is returned.
template <class T>
Stretch gather_discs(const T* rows, const Stretch* filled, int width, int radius, T* near);

/// Which pixels of some rows lie within a shader's radius of one that has a value. It is found a
/// row at a time, where `Shader::shade` would search a disc for each pixel.
class Coverage {
 public:
  Coverage(const kernel::Shader& shader, int first_row, int end_row);

  struct Row {
    /// 1 or 0 for each pixel, valid until the next call.
    const std::uint8_t* reached;
    Stretch filled;
  };
  Row row(int y);

 private:
  template <class T>
  void cover_by_offsets(int y, std::uint8_t* row) const;
  template <class T>
  void cover_by_spans(int y, std::uint8_t* row);

  const kernel::Shader& shader_;
  /// The picture's row that comes first in `covered_`; it may be negative.
  int top_;
  std::vector<std::uint8_t> covered_;
  std::vector<Stretch> filled_;
  std::vector<std::uint8_t> reached_;
  /// The columns of cells that any pixel shows.
  Stretch cells_;
  /// Pixel x shows just column x of the cells.
  bool one_to_one_ = true;
  std::vector<std::uint8_t> found_;
  std::vector<int> found_before_;
};

}  // namespace sounder::cpu
