#include "app/backends.h"

#include <fmt/core.h>
#include <tbb/global_control.h>

#include <algorithm>
#include <numeric>

#include "app/cluster/process.h"
#include "core/base/memory_plan.h"
#include "core/cluster/ranks.h"
#include "core/cluster/team.h"
#include "core/cpu/cpu_backend.h"
#include "gpu/gpu.h"

namespace sounder {
namespace {

/// A GPU, and how many engines share its memory.
struct Slot {
  int device = 0;
  int sharers = 1;
};

std::shared_ptr<Backend> start_device(Slot slot) {
  const std::size_t memory = gpu::use_device(slot.device);
  return gpu::make_cuda_backend(slot.sharers > 1 ? memory / 10 * 9 / slot.sharers : 0);
}

Engine::Options slot_engine(const std::string& backend, Slot slot, std::size_t memory_limit) {
  if (backend == "cpu") return {make_cpu_backend, nullptr, memory_limit};
  if (backend == "auto")
    return {[slot] { return start_device(slot); }, make_cpu_backend, memory_limit};
  try {
    const auto on_engine_thread = [slot, started = start_device(slot)] {
      gpu::use_device(slot.device);
      return started;
    };
    return {on_engine_thread, make_cpu_backend, memory_limit};
  } catch (const DeviceError& error) {
    throw DeviceError(std::string("--backend cuda needs a GPU, but ") + error.what());
  }
}

/// The slot of engine number `own` among `engines`, which take the devices in turn.
Slot slot_of(const Hardware& hardware, int own, int engines) {
  const int present = hardware.backend == "cpu" ? 0 : gpu::device_count();
  if (present == 0) return {};
  std::vector<int> devices = hardware.devices;
  if (devices.empty()) {
    devices.resize(present);
    std::iota(devices.begin(), devices.end(), 0);
  }
  if (const int last = std::ranges::max(devices); last >= present) {
    throw UsageError(fmt::format("--devices: there is no GPU {}; this machine has {}", last,
                                 present == 1 ? "only 0" : fmt::format("0 to {}", present - 1)));
  }
  Slot slot{devices[own % devices.size()], 0};
  for (int n = 0; n < engines; ++n) slot.sharers += devices[n % devices.size()] == slot.device;
  return slot;
}

/// The host memory for one of `engines` in one of `processes` on this machine.
std::size_t memory_share(const Hardware& hardware, int engines, int processes) {
  if (hardware.memory_limit != 0) return std::max<std::size_t>(1, hardware.memory_limit / engines);
  return engines * processes == 1 ? 0 : make_cpu_backend()->capacity() / engines / processes;
}

Engine::Options with_team(Engine::Options options, std::vector<cluster::WorkerPtr> workers) {
  const auto team = std::make_shared<cluster::Team>(std::move(workers));
  for (BackendFactory* factory : {&options.backend, &options.fallback}) {
    if (!*factory) continue;
    *factory = [make = *factory, team] {
      std::shared_ptr<Backend> backend = make();
      backend->set_crew(team);
      return backend;
    };
  }
  return options;
}

}  // namespace

int core_count() {
  const std::optional<cluster::Place> place = cluster::launched_place();
  const auto own = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return static_cast<int>(own) * (place ? place->ranks : 1);
}

Engine::Options rank_engine(const Hardware& hardware, const cluster::Place& place) {
  limit_reader_caches(hardware.memory_limit);
  // Rank 0 also runs the leading engine, so it splits a memory limit between two. Without a limit,
  // the leading engine is assumed to hold little.
  const int engines = place.rank == 0 && hardware.memory_limit != 0 ? 2 : 1;
  return slot_engine(hardware.backend, slot_of(hardware, place.node_rank, place.node_ranks),
                     memory_share(hardware, engines, place.node_ranks));
}

Engine::Options engine_options(const Hardware& hardware, FileLocation files) {
  limit_reader_caches(hardware.memory_limit);
  std::vector<cluster::WorkerPtr> workers = rank_workers(hardware);
  const int count = !workers.empty() ? 1 : static_cast<int>(hardware.devices.size());
  // Counting the GPUs starts the driver, which a plain start leaves to the engine's thread.
  const Slot first = hardware.devices.empty() ? Slot() : slot_of(hardware, 0, 1);
  for (int n = 0; count > 1 && n < count; ++n) {
    workers.push_back(cluster::thread_worker(
        fmt::format("device {}", hardware.devices[n]),
        slot_engine(hardware.backend, slot_of(hardware, n, count),
                    memory_share(hardware, hardware.memory_limit != 0 ? count + 1 : count, 1))));
  }
  const int engines = workers.empty() || hardware.memory_limit == 0 ? 1 : count + 1;
  Engine::Options options =
      slot_engine(hardware.backend, first, memory_share(hardware, engines, 1));
  if (workers.empty() && files == FileLocation::here) return options;
  return with_team(std::move(options), std::move(workers));
}

std::vector<std::string> crew_notices(const Session& session) {
  const cluster::Team* team = cluster::team_of(session);
  return team != nullptr ? team->notices() : std::vector<std::string>();
}

}  // namespace sounder
