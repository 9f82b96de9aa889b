#pragma once

#include <chrono>
#include <list>

#include "core/compute/cache.h"
#include "core/compute/drag/brushes.h"
#include "core/compute/drag/tally.h"

namespace sounder {

class Scheduler;
struct Answer;

/// Notices that the same sums are asked for again with a brush in another place. It then indexes
/// the brush's plane in the background, and from there on visits only the cells near its outline.
/// Indexes and tallies are cached beside the fields. Engine thread only.
class Drags {
 public:
  explicit Drags(Scheduler& scheduler);
  ~Drags();

  /// Whether an index could be worth building, for sums that read `values` values of each cell.
  /// False with a crew, whose workers index their own parts.
  bool may_pay(const Cells& cells, Index values = 2) const;

  /// Tries to answer `order` from a tally, whose result will appear as the answer's `value`. If the
  /// answer is null, or its value turns out empty, the caller must visit all cells.
  std::shared_ptr<Answer> follow(TallyOrder order);

  /// Advances the answers that `follow` has promised, and the background work if that is due or the
  /// engine is `idle`. Returns whether anything has ended. Throws DeviceError.
  bool step(bool idle);
  /// Whether `step` has work to do.
  bool busy() const {
    return !waiting_.empty() || !moves_.empty() || background_ || !wanted_.empty();
  }
  /// How many results have come from tallies.
  std::uint64_t answered() const { return answered_; }
  /// Drops the work in the background.
  void cancel();

 private:
  struct CachedTally;
  struct TallyUpdate {
    TallyOrder order;
    FilterBrush brush;
    Digest key;
    std::shared_ptr<CachedTally> kept;
    std::shared_ptr<Answer> answer;
  };
  using TallyUpdates = std::vector<TallyUpdate>;

  bool fits(const TallyOrder& order) const;
  /// Removes and returns the first update, and all others that the same sweep of the cells can
  /// serve.
  static TallyUpdates take_alike(TallyUpdates& updates);
  void want(TallyUpdate update);
  bool step_background(bool idle);
  /// Makes the tallies that are missing, and brings them up to date.
  Task<std::any> catch_up(Session& session);
  Task<std::any> answer_updates(Session& session, TallyUpdates updates);
  /// Brings the tallies to the brush's new place, and returns whether it did. With `if_quick` it
  /// gives up where a full pass would be quicker.
  Task<bool> move_tallies(Session& session, TallyUpdates updates, bool if_quick);

  Scheduler& scheduler_;
  /// By tally key: the filter that was last asked for, and the step at which that happened.
  Cache seen_;
  std::uint64_t steps_ = 0;
  std::uint64_t answered_ = 0;
  TallyUpdates waiting_;
  std::list<std::unique_ptr<Session>> moves_;
  /// The latest update of each tally that waits for the background job.
  TallyUpdates wanted_;
  std::unique_ptr<Session> background_;
  std::chrono::steady_clock::time_point background_due_;
};

}  // namespace sounder
