#pragma once

#include <deque>

#include "core/compute/block_store.h"

namespace sounder {

/// Starts reading the parts of `fields` that `cells` need, and gives the boxes, which are read for
/// as long as they are held. None if they would crowd the store.
std::vector<std::shared_ptr<Resident>> read_ahead(BlockStore& store, const Cells& cells,
                                                  const std::vector<FieldPtr>& fields);
/// The fields that a request reads.
std::vector<FieldPtr> inputs_of(const Request& request);

/// Reads ahead during a walk through parts of about equal size, so that each part is read while the
/// one before is worked on. If the parts don't all fit the store, the first ones stay cached and
/// the later ones are dropped after use. Dropping the oldest would leave nothing for the next walk.
class Lookahead {
 public:
  Lookahead(BlockStore& store, std::vector<FieldPtr> fields, std::size_t parts,
            std::function<Cells(std::size_t)> part);
  /// For a walk through `boxes` on one grid. Both must outlive the Lookahead.
  Lookahead(BlockStore& store, std::vector<FieldPtr> fields, const Grid& grid,
            const std::vector<Box>& boxes);

  /// Says that the work has come to that part.
  void reach(std::size_t number);

 private:
  struct Held {
    std::size_t number;
    std::vector<std::shared_ptr<Resident>> boxes;
  };

  void leave(const Held& part);

  BlockStore& store_;
  std::vector<FieldPtr> fields_;
  std::size_t parts_;
  std::function<Cells(std::size_t)> part_;
  std::deque<Held> held_;
  std::size_t passed_bytes_ = 0;
};

}  // namespace sounder
