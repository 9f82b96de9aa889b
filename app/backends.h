#pragma once

#include "core/cluster/post.h"
#include "core/compute/engine.h"

namespace sounder {

/// What the user has chosen to compute on.
struct Hardware {
  /// "cpu"; "cuda", which must start; or "auto".
  std::string backend = "auto";
  /// In bytes, for each process; 0 for the default.
  std::size_t memory_limit = 0;
  /// The GPUs to use, by number. Each entry gets an engine, which computes on the CPU if there is
  /// no GPU. MPI ranks instead take one entry each, in turn on their node. If this is empty, a
  /// single process uses the first GPU, and ranks use all of them.
  std::vector<int> devices;

  /// Whether the user has left it to Sounder to decide if a GPU is used.
  bool is_automatic() const { return backend == "auto" && devices.empty(); }
  bool operator==(const Hardware&) const = default;
};

/// The number of cores that the CPU back end has, on all ranks together.
int core_count();

/// Whether an engine may be given files that lie on a cluster.
enum class FileLocation { here, anywhere };

/// An engine that deals its work out to the slots, or to the ranks if this process leads some.
/// Throws DeviceError for "cuda" without a usable GPU, or UsageError for a GPU that isn't there.
Engine::Options engine_options(const Hardware& hardware,
                               FileLocation files = FileLocation::anywhere);

/// The engine for one rank's part of the work, on that rank's share of its node. Throws as
/// `engine_options` does.
Engine::Options rank_engine(const Hardware& hardware, const cluster::Place& place);

/// What the user should know of how the session's slots or ranks have computed.
std::vector<std::string> crew_notices(const Session& session);

}  // namespace sounder
