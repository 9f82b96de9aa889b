#pragma once

#include <atomic>

#include "core/cluster/lines.h"
#include "core/cluster/link.h"

namespace sounder::cluster {

/// Carries a link over file descriptors, which stay the caller's.
class Pipes {
 public:
  struct Ends {
    int in = -1;
    int out = -1;
    /// The other side's standard error, if there is one.
    int errors = -1;
  };

  /// `outward` is the direction of what it sends.
  Pipes(LinkPtr link, Ends ends, Direction outward);
  ~Pipes();
  Pipes(const Pipes&) = delete;
  Pipes& operator=(const Pipes&) = delete;

  /// Works until the link ends or the other side closes; or until it fails, and says how.
  std::optional<std::string> carry();
  /// Afterwards, takes in what the other side still has to say, for a twentieth of a second.
  void listen();

  // The methods below may be called from any thread.

  /// The latest output of the other side that was not part of a message.
  std::string remarks() const;
  std::uint64_t bytes_sent() const { return sent_; }
  std::uint64_t bytes_received() const { return received_; }

 private:
  /// Both give false at the end of their pipe.
  bool read_messages();
  bool write_messages();
  void read_remarks(int& end);
  void note(std::string_view text);

  LinkPtr link_;
  Ends ends_;
  Direction outward_;
  LineReader reader_;
  int bell_;
  std::string line_;
  std::string unsent_;
  std::size_t written_ = 0;
  std::atomic<std::uint64_t> sent_{0};
  std::atomic<std::uint64_t> received_{0};
  mutable std::mutex mutex_;  // guards `remarks_`
  std::string remarks_;
};

}  // namespace sounder::cluster
