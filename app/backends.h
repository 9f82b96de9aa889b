#pragma once

#include "core/cluster/post.h"
#include "core/compute/engine.h"

namespace sounder {

/// What the user has chosen to compute on.
struct Hardware {
  /// "cpu"; "cuda", which must start; or "auto".
  std::string backend = "auto";
  /// For each process.
  std::size_t memory_limit = 0;
  /// The numbers of GPUs. Each has a slot with an engine, which is the CPU's where there is no GPU;
  /// but ranks take one each, in turn on their node. Empty: the first, or for ranks all.
  std::vector<int> devices;

  /// Whether the user has left it to Sounder if a GPU is used.
  bool is_open() const { return backend == "auto" && devices.empty(); }
  bool operator==(const Hardware&) const = default;
};

/// Those that the CPU back end has, on all ranks together.
int core_count();

/// Whether an engine may be given files that lie on a cluster.
enum class Files { here, anywhere };

/// An engine that deals its work out to the slots, or to the ranks if this process leads some.
/// Throws DeviceError for "cuda" without a usable GPU, or UsageError for a GPU that isn't there.
Engine::Options engine_options(const Hardware& hardware, Files files = Files::anywhere);
inline Engine::Options engine_options(const std::string& backend, std::size_t memory_limit) {
  return engine_options(Hardware{backend, memory_limit});
}

/// The engine that does one rank's own part, on its share of its node. Throws likewise.
Engine::Options rank_engine(const Hardware& hardware, const cluster::Place& place);

/// What the user should know of how the session's slots or ranks have computed.
std::vector<std::string> crew_notices(const Session& session);

}  // namespace sounder
