#include "core/cluster/ranks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/base/plugin.h"
#include "core/base/text.h"

namespace sounder::cluster {
namespace {

using std::chrono::microseconds;

std::optional<std::int64_t> from_environment(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? parse_integer(text) : std::nullopt;
}

/// How long to sleep between polls: a 32nd of the time that the links have been quiet, so that
/// polling delays a message by no more than that share.
Clock::duration poll_interval(Clock::duration quiet, bool busy) {
  return std::clamp<Clock::duration>(quiet / 32, microseconds(30),
                                     microseconds(busy ? 200 : 10'000));
}

}  // namespace

std::optional<Place> launched_place() {
  if (from_environment("SOUNDER_MPI") == 0) return std::nullopt;
  // Check mpirun's variables first, since mpirun may itself run inside a Slurm step.
  for (const auto& [rank, ranks] : {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
                                    {"PMI_RANK", "PMI_SIZE"},
                                    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}) {
    const std::optional<std::int64_t> size = from_environment(ranks);
    if (!size) continue;
    if (*size < 2) break;
    return Place{static_cast<int>(from_environment(rank).value_or(0)), static_cast<int>(*size)};
  }
  return std::nullopt;
}

Ranks::Ranks(const Place& expected) : place_(expected) {
  const LoadedPlugin plugin = load_plugin("libsounder_mpi.so", kPostEntry, Symbols::shared);
  if (plugin.entry == nullptr) {
    throw DataError(
        fmt::format("{} ranks need the MPI plug-in, but {}{}", expected.ranks, plugin.problem,
                    plugin.absent ? "; it is built if libopenmpi-dev is installed" : ""));
  }
  std::promise<void> started;
  std::future<void> start = started.get_future();
  thread_ = std::jthread(&Ranks::work, this, reinterpret_cast<PostEntry>(plugin.entry),
                         std::move(started));
  start.get();
}

Ranks::~Ranks() {
  ring(true);
  thread_.join();
  for (const LinkPtr& link : links_) link->attach(nullptr);
}

std::optional<std::string> Ranks::loss() const {
  const std::lock_guard lock(mutex_);
  return loss_;
}

void Ranks::ring(bool leaving) {
  const std::lock_guard lock(mutex_);
  rung_ = true;
  leaving_ = leaving_ || leaving;
  bell_.notify_all();
}

void Ranks::work(PostEntry start, std::promise<void> started) {
  std::unique_ptr<Post> post;
  try {
    post.reset(start());
    // Tasks that MPI hasn't joined would each do all the work, and write the same files.
    if (post->place().ranks != place_.ranks) {
      post->finish();
      throw DataError(fmt::format(
          "{} tasks were started, but MPI joins {} of them. Start them with the mpirun of the MPI "
          "that Sounder was built with, or with srun --mpi=pmix; SOUNDER_MPI=0 has each work alone",
          place_.ranks, post->place().ranks));
    }
  } catch (const std::exception&) {
    return started.set_exception(std::current_exception());
  }
  place_ = post->place();
  links_.resize(place_.rank == 0 ? place_.ranks - 1 : 1);
  for (LinkPtr& link : links_) {
    link = std::make_shared<Link>();
    link->attach([this] { ring(); });
    link->send({});
  }
  started.set_value();
  try {
    carry(*post);
    post->finish();
  } catch (const std::exception& error) {
    {
      const std::lock_guard lock(mutex_);
      loss_ = error.what();
    }
    for (const LinkPtr& link : links_) link->end(error.what());
    // Wait until the main thread has reported the error and removed unfinished files.
    std::unique_lock lock(mutex_);
    bell_.wait(lock, [&] { return leaving_; });
    post->abort(1);
  }
}

void Ranks::carry(Post& post) {
  bool said_farewell = false;
  std::vector<bool> gone(links_.size());
  Clock::time_point active = Clock::now();
  for (bool leaving = false;;) {
    while (std::optional<Post::Packet> letter = post.receive()) {
      const std::size_t from = place_.rank == 0 ? letter->rank - 1 : 0;
      Message message = Message::from(std::move(letter->bytes));
      if (message.kind != Message::Kind::pulse) active = Clock::now();
      if (message.kind == Message::Kind::farewell) {
        gone.at(from) = leaving = true;
        links_[from]->end(fmt::format("rank {} has ended", letter->rank));
      } else {
        links_.at(from)->deliver(std::move(message));
      }
    }
    for (std::size_t to = 0; to < links_.size(); ++to) {
      if (const auto silence = gone[to] ? std::nullopt : links_[to]->silence()) {
        throw DataError(fmt::format("rank {} is lost: it has {}", rank_of(to), *silence));
      }
      if (said_farewell) continue;
      std::deque<Message> messages = links_[to]->collect();
      if (leaving) messages = {{Message::Kind::farewell}};
      for (Message& message : messages) {
        if (message.kind != Message::Kind::pulse) active = Clock::now();
        post.send({rank_of(to), std::move(message).bytes()});
      }
    }
    said_farewell = leaving;
    const bool busy = post.busy();
    if (!busy && std::ranges::count(gone, false) == 0) return;
    std::unique_lock lock(mutex_);
    bell_.wait_for(lock, poll_interval(Clock::now() - active, busy), [&] { return rung_; });
    rung_ = false;
    leaving = leaving || leaving_;
  }
}

}  // namespace sounder::cluster
