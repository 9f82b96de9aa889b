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

  /// Whether an index could pay for sums of that many values of each of those cells. A crew's
  /// workers have indexes of their own.
  bool may_pay(const Cells& cells, Index values = 2) const;

  /// The place where the tally's result will appear, as `value`. If there is no such place, or the
  /// value turns out empty, all cells must be visited.
  std::shared_ptr<Answer> follow(TallyOrder order);

  /// Goes on with what `follow` has promised, and with the background if that is due or the engine
  /// is `idle`. Whether anything has ended. Throws DeviceError.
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
  struct Kept;
  struct Wish {
    TallyOrder order;
    FilterBrush brush;
    Digest key;
    std::shared_ptr<Kept> kept;
    std::shared_ptr<Answer> answer;
  };
  using Wishes = std::vector<Wish>;

  bool fits(const TallyOrder& order) const;
  /// Takes the first wish out, and those that the same move serves.
  static Wishes take_alike(Wishes& wishes);
  void want(Wish wish);
  bool step_background(bool idle);
  /// Makes the tallies that are missing, and brings them up to date.
  Task<std::any> catch_up(Session& session);
  Task<std::any> answer_wishes(Session& session, Wishes wishes);
  /// Whether it was done. With `if_quick` it isn't where a full pass would be quicker.
  Task<bool> move_tallies(Session& session, Wishes wishes, bool if_quick);

  Scheduler& scheduler_;
  /// For the keys of recent wishes, their last filter and when it came.
  Cache seen_;
  std::uint64_t steps_ = 0;
  std::uint64_t answered_ = 0;
  Wishes waiting_;
  std::list<std::unique_ptr<Session>> moves_;
  /// For the background: the latest wish of each key.
  Wishes wanted_;
  std::unique_ptr<Session> background_;
  std::chrono::steady_clock::time_point background_due_;
};

}  // namespace sounder
