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

  /// Of the back end's memory.
  virtual std::size_t bytes() const = 0;
  /// Takes in what has changed in some bundles.
  virtual Task<bool> take(Session& session, BundleSweep& sweep) = 0;
  /// Empty if it can't vouch for its digits any more. If `sides` is given, only the bundles that
  /// aren't outside have selected cells, and the others may never have been taken in.
  virtual std::any result(Session& session, const Buffer* sides) = 0;
};

/// Asks for sums over cells whose filter may hold a brush that is being dragged.
struct TallyOrder {
  Cells cells;
  /// Tells what is summed, whatever the cells.
  Digest sums;
  /// Those that the sums read; the filter's are found from it.
  std::vector<FieldPtr> fields;
  /// May give null, if these sums can't be kept.
  std::function<Task<std::unique_ptr<DragTally>>(Session&, const PlaneIndex&)> make;
  /// How many cells a full pass sums in the time that one gathered cell takes.
  int gathering_cost = 20;
};

/// For a count, moments or bins. Its tally gives a Result.
TallyOrder tally_order(const Request& request);

}  // namespace sounder
