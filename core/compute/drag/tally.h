#pragma once

#include <any>

#include "core/compute/request.h"
#include "core/compute/task.h"

namespace sounder {

class PlaneIndex;
class Session;
class BundleSweep;

/// Sums over selected cells, which are kept up to date as a brush moves. They start with no cell.
class DragTally {
 public:
  virtual ~DragTally() = default;

  /// The bytes of the back end's memory that the tally takes.
  virtual std::size_t bytes() const = 0;
  /// Takes in what has changed in some bundles.
  virtual Task<bool> take(Session& session, BundleSweep& sweep) = 0;
  /// The current sums; empty if rounding may have spoilt them. If `sides` is given, only the
  /// bundles that aren't outside have selected cells, and the others may never have been taken in.
  virtual std::any result(Session& session, const Buffer* sides) = 0;
};

/// Asks for sums over cells whose filter may hold a brush that is being dragged.
struct TallyOrder {
  Cells cells;
  /// Identifies what is summed, whatever the cells.
  Digest sums;
  /// The fields that the sums read, without those of the filter.
  std::vector<FieldPtr> fields;
  /// May give null, if these sums can't be kept.
  std::function<Task<std::unique_ptr<DragTally>>(Session&, const PlaneIndex&)> make;
  /// How many cells a full pass sums in the time that one gathered cell takes.
  int gathering_cost = 20;
};

/// For a count, moments or bins. Its tally gives a Result.
TallyOrder tally_order(const Request& request);

}  // namespace sounder
