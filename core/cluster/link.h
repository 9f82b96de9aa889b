#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "core/base/error.h"

namespace sounder::cluster {

using Clock = std::chrono::steady_clock;

/// The protocol's version, which must be the same at both ends. Raise it with every change to a
/// message.
std::string version();

struct Message {
  enum class Kind : std::uint8_t {
    hello,     ///< The version, and what that end has to say of itself. It stays first.
    pulse,     ///< A sign of life
    source,    ///< The files for which `id` will stand in orders
    order,     ///< Work to do
    withdraw,  ///< The order with that id is no longer wanted
    progress,  ///< Its share done
    reply,     ///< Its result
    failure,   ///< Or its error
    farewell,  ///< Nothing follows
  };

  Kind kind = Kind::pulse;
  std::uint64_t id = 0;
  std::string body;

  std::string bytes() &&;
  /// Throws DataError.
  static Message from(std::string bytes);
};

/// The other end has gone.
class LinkEnded : public DataError {
 public:
  using DataError::DataError;
};

/// One end of a line between two processes. A carrier's thread moves its messages, so sending
/// never waits. Any thread.
class Link {
 public:
  void send(Message message);
  /// The next message, or the next about that order. Nothing after `patience` or an `interrupt`.
  /// Throws LinkEnded once none is left to come.
  std::optional<Message> receive(Clock::duration patience, std::optional<std::uint64_t> id = {});
  void interrupt();

  /// Ends the link. If it has ended already, the earlier reason is kept.
  void end(std::string reason);
  std::optional<std::string> ended() const;

  // For the carrier.

  /// `wake` is called when there is something to collect, or the link ends.
  void attach(std::function<void()> wake);
  /// What is to be sent. Once anything has crossed, that includes a pulse now and then.
  std::deque<Message> collect();
  void deliver(Message message);
  /// Records that part of a message has arrived, so that the other end doesn't count as silent.
  void note_activity();
  /// Returns a text such as "said nothing for 30 seconds" once the other end has been silent for
  /// SOUNDER_TIMEOUT. Call it often: a gap between calls counts as half a second at most, since it
  /// may be this process that was paused.
  std::optional<std::string> silence();

 private:
  mutable std::mutex mutex_;
  std::condition_variable arrived_;
  std::function<void()> wake_;
  std::deque<Message> incoming_;
  std::deque<Message> outgoing_;
  /// The orders whose answers are still wanted.
  std::set<std::uint64_t> awaited_;
  std::optional<std::string> reason_;
  bool interrupted_ = false;
  bool in_use_ = false;
  Clock::time_point spoke_;
  Clock::time_point asked_ = Clock::now();
  Clock::duration silent_{0};
};

using LinkPtr = std::shared_ptr<Link>;

}  // namespace sounder::cluster
