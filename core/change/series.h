#pragma once

#include "core/base/error.h"
#include "core/change/settings.h"
#include "core/compute/session.h"

namespace sounder::change {

/// The data holds nothing that a search could find. The message doesn't name the file.
class NothingToSearch : public DataError {
 public:
  using DataError::DataError;
};

/// What is searched: an expression that isn't resolved yet, within the cuts.
struct Series {
  /// For messages.
  std::string name;
  Expr value;
  Scope cuts;
  /// The cells that reductions in `value` see, or null.
  Expr filter;

  Cells cells() const { return cells_of({value}, cuts); }
  Digest key() const;
  Task<Expr> resolved(Session& session) const;

  /// The position of the axis of frames: time, or what stands in for it in a cube.
  std::optional<std::size_t> time() const;
  /// The same, but it throws NothingToSearch unless there are two frames or more.
  std::size_t require_time() const;
  /// Throws UsageError if its axis number `position` is a time that runs backwards, since a loss
  /// along it would pass for a gain.
  void require_forwards(std::size_t position) const;
  /// Throws NothingToSearch if `present`, a count of its values, is 0.
  void require_values(std::uint64_t present) const;

  /// Describes a field at the series' positions, on its axes without the one at position `dropped`.
  FieldInfo describe(std::string field_name, std::string long_name,
                     std::optional<std::size_t> dropped) const;
  std::string units() const { return value->field ? value->field->info().units : ""; }
};

/// `all` without its element number `position`.
template <class T>
std::vector<T> without(std::vector<T> all, std::size_t position) {
  all.erase(all.begin() + static_cast<Index>(position));
  return all;
}

/// The cells of `rest`, a box on the other axes, at `frames` of axis number `time`, which comes
/// first in them.
Cells frames_of(const Grid& grid, std::size_t time, Range frames, Box rest);

/// `box` in pieces of which `frames` frames can be held.
std::vector<Box> pieces_of(const Session& session, const Box& box, Index frames);

/// Rates and samenesses are taken to six decimals, and compared as fractions.
std::pair<Index, Index> as_fraction(double value);

}  // namespace sounder::change
