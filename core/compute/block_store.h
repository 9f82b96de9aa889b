#pragma once

#include <chrono>

#include "core/compute/backend.h"
#include "core/compute/cache.h"

namespace sounder {

class Readers;

/// A box of a field in the back end's memory.
struct Resident {
  enum class State : std::uint8_t { unread, reading, whole };

  FieldPtr field;
  Box box;
  std::shared_ptr<Buffer> buffer;
  std::atomic<State> state{State::whole};

  // The reader threads own the members below while the box is being read.
  /// The pieces that are still to be read, last first.
  std::vector<Box> unread;
  Index loaded = 0;
  std::chrono::nanoseconds read_time{0};
  std::exception_ptr error;

  /// How `block`, a box on `grid`, finds its values here.
  kernel::Addressing address(const Grid& grid, const Box& block) const;
};

/// The part of `field` that `block`, a box on `grid`, reads.
Box footprint(const Field& field, const Grid& grid, const Box& block);

/// Keeps the boxes of fields that passes have read, so that each is read and uploaded once.
class BlockStore {
 public:
  BlockStore(Backend& backend, std::size_t budget);
  ~BlockStore();

  /// Cuts `cells` into blocks, in stored order, of which a few fit the budget with their parts of
  /// `fields`.
  std::vector<Box> split(const Cells& cells, const std::vector<FieldPtr>& fields) const;
  /// The box that is really read or computed when `box` is wanted. It may be larger.
  Box extent(const Field& field, const Box& box) const;

  /// A box that holds `box`, and may have pieces unread; or null.
  std::shared_ptr<Resident> find(const Field& field, const Box& box);
  /// Like `find`, but creates the box if none is found.
  std::shared_ptr<Resident> acquire(const FieldPtr& field, const Box& box);
  /// Keeps a box that was computed.
  std::shared_ptr<Resident> adopt(const FieldPtr& field, const Box& box, const BufferPtr& values);
  /// Makes a box the first to be dropped when the cache needs room.
  void demote(const Resident& resident);

  Readers& readers() { return *readers_; }
  std::size_t budget() const { return cache_.budget(); }
  /// Other things that are as costly to make again may be kept here too.
  Cache& cache() { return cache_; }

 private:
  std::shared_ptr<Resident> keep(const FieldPtr& field, const Box& box,
                                 std::shared_ptr<Buffer> buffer);

  Backend& backend_;
  Cache cache_;
  /// By field, for finding a larger box that holds a wanted one.
  std::multimap<std::uint64_t, std::weak_ptr<Resident>> residents_;
  std::unique_ptr<Readers> readers_;
};

/// For an allocator that has run out of memory: drops about `bytes` of unused blocks from the
/// calling thread's block stores. Returns whether anything was dropped.
bool drop_cached_blocks(std::size_t bytes);

}  // namespace sounder
