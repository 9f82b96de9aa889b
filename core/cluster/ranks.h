#pragma once

#include <future>
#include <thread>
#include <vector>

#include "core/cluster/link.h"
#include "core/cluster/post.h"

namespace sounder::cluster {

/// What mpirun or Slurm says of this process, if it is one of several and SOUNDER_MPI isn't 0. Only
/// `rank` and `ranks` are set.
std::optional<Place> launched_place();

/// This process among its ranks, with links between rank 0 and each of the others. A thread of its
/// own carries them, and sleeps while they are quiet, where MPI's own waits would spin.
class Ranks {
 public:
  /// Loads and starts MPI. Throws DataError.
  explicit Ranks(const Place& expected);
  /// Says farewell to the other ranks. If a rank was lost, it aborts all ranks, including this
  /// process.
  ~Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;

  const Place& place() const { return place_; }
  /// For rank 0, the links to rank 1 and onward. For any other rank, the link to rank 0.
  const std::vector<LinkPtr>& links() const { return links_; }
  /// Why a rank is lost, if one is.
  std::optional<std::string> loss() const;

 private:
  void work(PostEntry start, std::promise<void> started);
  /// Until all have said farewell. Throws.
  void carry(Post& post);
  int rank_of(std::size_t link) const { return place_.rank == 0 ? static_cast<int>(link) + 1 : 0; }
  void ring(bool leaving = false);

  Place place_;
  std::vector<LinkPtr> links_;
  mutable std::mutex mutex_;  // guards the members down to `loss_`
  std::condition_variable bell_;
  bool rung_ = false;
  bool leaving_ = false;
  std::optional<std::string> loss_;
  std::jthread thread_;
};

}  // namespace sounder::cluster
