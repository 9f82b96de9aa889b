#pragma once

// All that Sounder knows of MPI. plugins/mpi has the other side.

#include <optional>
#include <string>

namespace sounder::cluster {

/// Where a process stands among those that were started together.
struct Place {
  int rank = 0;
  int ranks = 1;
  /// The same among those on its node.
  int node_rank = 0;
  int node_ranks = 1;
};

/// Letters between ranks, which arrive in the order that each sent them. Only `finish` waits. For
/// the thread that started it. Throws std::runtime_error.
class Post {
 public:
  struct Packet {
    int rank;
    std::string bytes;
  };

  virtual ~Post() = default;

  virtual Place place() const = 0;
  virtual void send(Packet letter) = 0;
  virtual std::optional<Packet> receive() = 0;
  /// Moves letters on. Whether any is under way.
  virtual bool busy() = 0;
  /// All ranks call it.
  virtual void finish() = 0;
  /// Ends all ranks.
  virtual void abort(int status) = 0;
};

/// Starts MPI. The caller owns the result.
using PostEntry = Post* (*)();
constexpr const char* kPostEntry = "sounder_mpi_post_1";

}  // namespace sounder::cluster
