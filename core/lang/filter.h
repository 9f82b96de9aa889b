#pragma once

#include <string>
#include <vector>

#include "core/data/types.h"

namespace sounder {

struct Filter {
  /// With the numbers that each takes.
  enum class Kind : std::uint8_t {
    stretch,  ///< The percentage that is cut at each end
    equalize,
    gaussian,  ///< σ
    median,    ///< The radius
    convolve,
    bilateral,  ///< σ of distance, σ of value
    diffuse,    ///< κ, steps
    kuwahara,   ///< The width
    dwt,        ///< Levels
    idwt,       ///< Levels
    denoise,    ///< Levels, the threshold
  };

  Kind kind = Kind::stretch;
  /// The names of the axes that it works over, slowest first: one or two, or three for a volume.
  std::vector<std::string> axes;
  /// A convolution's kernel: its length along each of those, and its entries.
  std::vector<Index> lengths;
  std::vector<double> weights;
  /// For the Kuwahara filter of a colour: 0 to 2 for red, green and blue, which come last among
  /// its step's operands. Else -1.
  int channel = -1;

  /// Whether each result is some kind of mean of the values round it.
  bool averages() const;
  bool on_volume() const { return axes.size() == 3; }
};

/// Throws UsageError, with the limit, if the filter's number at `position` can't be `value`.
void check_filter_number(const Filter& filter, std::size_t position, double value);

}  // namespace sounder
