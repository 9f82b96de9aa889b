#pragma once

#include "core/cluster/link.h"
#include "core/cluster/order.h"
#include "core/compute/engine.h"

namespace sounder::cluster {

/// An order under way. Destroying it withdraws the order.
class Ticket {
 public:
  virtual ~Ticket() = default;
  /// The reply, once. Nothing if it hasn't come within `patience`. Throws what the work threw; but
  /// never a DeviceError, since the asker's own device is sound.
  virtual std::optional<std::string> wait(std::chrono::milliseconds patience) = 0;
  virtual double progress() const = 0;
};

using TicketPtr = std::unique_ptr<Ticket>;

/// How long an engine's thread waits for a reply before it sees to other work.
constexpr std::chrono::milliseconds kMoment(1);

/// The data set that an order is about, as another process must know it.
struct Subject {
  const Origin* origin = nullptr;
  /// 0 if it isn't known yet.
  std::uint64_t fingerprint = 0;
};

/// Something with an engine of its own, which does orders.
class Worker {
 public:
  virtual ~Worker() = default;
  /// Whether it shares this process's memory, and so needs no subject.
  virtual bool is_near() const { return false; }
  virtual TicketPtr start(const OrderPtr& order, const Subject& subject) = 0;
  /// "rank 2 computed on the CPU, because…", if its GPU has failed.
  virtual std::string trouble() const { return ""; }
};

using WorkerPtr = std::shared_ptr<Worker>;

// `name`, if not empty, is put before a worker's errors.

/// A worker on a thread of this process. Use it and its tickets from one thread at a time.
WorkerPtr thread_worker(std::string name, Engine::Options options);
/// The process that `serve`s the other end of a link. Any thread.
WorkerPtr remote_worker(std::string name, LinkPtr link);

/// Why an engine's GPU has failed, or "".
std::string gpu_failure_of(const Engine& engine);

}  // namespace sounder::cluster
