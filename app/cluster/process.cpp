#include "app/cluster/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "core/cluster/pipes.h"
#include "core/cluster/ranks.h"
#include "core/cluster/server.h"

namespace sounder {

namespace cluster {
void members(auto& wire, Hardware& own) { wire(own.backend, own.memory_limit, own.devices); }
}  // namespace cluster

namespace {

using cluster::Message;

constexpr int kFailed = 1;
constexpr int kWrongCall = 2;
constexpr int kInterrupted = 130;

/// Set while `run_as_rank` runs on one of several ranks.
cluster::Ranks* ranks = nullptr;
/// For rank 0: the other ranks' workers, once they have been told what to compute on.
std::vector<cluster::WorkerPtr> followers;

/// The engine that rank 0's first message asks for. If that can't be made, every job of the
/// returned engine fails with the error, so that rank 0 can report it.
Engine::Options engine_for(const Message& hello) {
  try {
    cluster::Unpacker in(hello.body);
    if (const auto theirs = in.get<std::string>(); theirs != cluster::version()) {
      throw DataError(
          fmt::format("it has Sounder {}, and rank 0 has {}", cluster::version(), theirs));
    }
    return rank_engine(in.get<Hardware>(), ranks->place());
  } catch (const std::exception& error) {
    return {[text = std::string(error.what())]() -> std::shared_ptr<Backend> {
      throw DataError(text);
    }};
  }
}

int follow() {
  // mpirun kills all ranks as soon as one has obeyed its SIGTERM. Rank 0 must be that one, since it
  // has unfinished files to remove.
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int /*same*/) { alarm(2); });
  const cluster::LinkPtr& link = ranks->links().front();
  try {
    std::optional<Message> hello;
    while (!hello) hello = link->receive(std::chrono::hours(1));
    cluster::serve(link, engine_for(*hello));
  } catch (const cluster::LinkEnded&) {
    return 0;  // rank 0 had nothing to compute
  }
  return 0;
}

int lead(const std::function<int()>& program) {
  const int status = program();
  if (status == kInterrupted) {
    // The other ranks are being stopped too, so this one exits without an orderly end of MPI.
    fmt::print(stderr, "sounder: the ranks were stopped, by a user or because one of them died\n");
    std::fflush(nullptr);
    std::_Exit(status);
  }
  return status;
}

}  // namespace

int exit_status(const std::exception_ptr& error) {
  if (!error) return 0;
  if (is_error<Cancelled>(error)) return kInterrupted;
  return is_error<UsageError>(error) ? kWrongCall : kFailed;
}

int run_as_rank(const std::function<int()>& program) {
  const std::optional<cluster::Place> place = cluster::launched_place();
  if (!place) return program();
  std::optional<cluster::Ranks> own;
  int status = kFailed;
  try {
    ranks = &own.emplace(*place);
    const auto cores = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
    const auto allowed = tbb::global_control::max_allowed_parallelism;
    const tbb::global_control threads(
        allowed, std::clamp<std::size_t>(cores / ranks->place().node_ranks, 1,
                                         tbb::global_control::active_value(allowed)));
    status = ranks->place().rank == 0 ? lead(program) : follow();
    if (const auto loss = ranks->loss(); loss && status == 0) throw DataError(*loss);
  } catch (const std::exception&) {
    // If the ranks failed to start, only rank 0 prints the error. Later each prints its own.
    if (place->rank == 0 || own) {
      fmt::print(stderr, "sounder: {}\n", describe(std::current_exception()));
    }
    // If this rank exited at once, the launcher would end rank 0 before that has printed why.
    if (place->rank != 0 && !own) std::this_thread::sleep_for(std::chrono::seconds(2));
    status = kFailed;
  }
  std::fflush(nullptr);
  ranks = nullptr;
  return status;
}

std::vector<cluster::WorkerPtr> rank_workers(const Hardware& hardware) {
  if (ranks == nullptr) return {};
  for (std::size_t n = followers.size(); n < ranks->links().size(); ++n) {
    const cluster::LinkPtr& link = ranks->links()[n];
    link->send({Message::Kind::hello, 0, cluster::pack(cluster::version(), hardware)});
    followers.push_back(cluster::remote_worker(fmt::format("rank {}", n + 1), link));
  }
  std::vector workers = followers;
  workers.insert(workers.begin(),
                 cluster::thread_worker("rank 0", rank_engine(hardware, ranks->place())));
  return workers;
}

int serve_window(Engine::Options engine) {
  // Whatever a library prints then goes to standard error, and into no message.
  const int out = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3);
  if (out < 0) throw DataError("standard output can't be written");
  const int flags = fcntl(out, F_GETFL);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const auto link = std::make_shared<cluster::Link>();
  cluster::Pipes pipes(link, {STDIN_FILENO, out}, cluster::Direction::from_cluster);
  std::optional<std::string> failure;
  {
    const std::jthread carrier([&](const std::stop_token& stop) {
      const std::stop_callback ending(stop, [&] { link->end("it has ended"); });
      failure = pipes.carry();
      fcntl(out, F_SETFL, flags);  // a terminal would stay non-blocking
      link->end("the window has gone");
    });
    const int count = ranks != nullptr ? ranks->place().ranks : 1;
    cluster::serve(link, std::move(engine),
                   fmt::format("{} rank{}: ", count, count == 1 ? "" : "s"), [] {
                     if (const auto loss = ranks != nullptr ? ranks->loss() : std::nullopt) {
                       throw DataError(*loss);
                     }
                   });
  }
  if (failure) throw DataError("the window is lost: " + *failure);
  return 0;
}

}  // namespace sounder
