#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/compute/session.h"

namespace sounder {

using BackendFactory = std::function<std::shared_ptr<Backend>()>;

/// What became of a job.
template <class T>
struct Outcome {
  std::optional<T> value;
  /// Set if there is no value. It holds Cancelled if the job was stopped.
  std::exception_ptr error;
  /// From its start on the engine's thread.
  double seconds = 0;
};

/// The text of an error, for the user.
std::string describe(const std::exception_ptr& error);

/// Runs jobs on a thread of its own, interleaved, so that short ones never wait for long ones.
/// Its methods are for the one thread that owns it.
class Engine {
 public:
  struct Options {
    /// Called on the engine's thread, since starting a device takes a while.
    BackendFactory backend;
    /// If given, takes over when the first fails to start or throws a DeviceError.
    BackendFactory fallback;
    std::size_t memory_limit = 0;
    /// Called on the engine's thread when there is something for `deliver` or the status has
    /// changed. With `more`, jobs that started together with it are about to end too. It must not
    /// call the engine.
    std::function<void(bool more)> wake;
    /// If set, the fallback is used until `want_backend` is called.
    bool on_demand = false;
  };

  struct Status {
    /// Empty until the back end has started.
    std::string backend;
    std::string hardware;
    /// Why the fallback is in use, if it is.
    std::string fallback_reason;
    /// The reason is a fault, and not just a machine without a device.
    bool device_failed = false;
    Traffic traffic;
    double progress = 0;
    /// Work goes on in the background that will make a brush quicker. No job waits for it.
    bool indexing = false;
    /// How many results have come from an index.
    std::uint64_t indexed_results = 0;
    /// Since when the oldest running job runs.
    std::optional<std::chrono::steady_clock::time_point> busy_since;
  };

  /// One output, such as a view's picture. It has one running job and one waiting job, which newer
  /// ones replace. Destroying it stops both, and nothing more is delivered.
  class Channel {
   public:
    explicit Channel(Engine& engine) : engine_(engine), id_(++engine.last_channel_) {}
    ~Channel() { engine_.close(id_); }
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;

    /// `job` must capture by value. `done` is called from `deliver`, unless a newer job replaces
    /// this one.
    template <class T>
    void submit(std::function<Task<T>(Session&)> job, std::function<void(Outcome<T>)> done) {
      engine_.submit(
          id_, [job](Session& session) { return erase_type<T>(job(session)); },
          [done](Outcome<std::any> outcome) {
            std::optional<T> value;
            if (outcome.value) value = std::any_cast<T>(std::move(*outcome.value));
            done({std::move(value), outcome.error, outcome.seconds});
          });
    }

   private:
    Engine& engine_;
    int id_;
  };

  /// Holds back the jobs submitted in its lifetime, so that they start together and share passes.
  class Batch {
   public:
    explicit Batch(Engine& engine) : engine_(engine) { engine_.hold(1); }
    ~Batch() { engine_.hold(-1); }
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;

   private:
    Engine& engine_;
  };

  explicit Engine(Options options);
  ~Engine();

  /// Hands finished jobs to their `done`.
  void deliver();
  /// Waits until there is something to deliver or nothing to do, or for `patience`.
  void wait(std::chrono::milliseconds patience);
  /// Stops all jobs. They are delivered as Cancelled.
  void cancel_all();
  /// For `Options::on_demand`: starts the first back end before the next job. Running jobs start
  /// over on it.
  void want_backend() { backend_wanted_ = true; }
  /// Nothing runs, waits or is undelivered.
  bool idle() const;
  Status status() const;
  /// Waits until no job runs and nothing is being indexed.
  void wait_for_background();

  /// Runs a job to its end, calling `tick` now and then. Throws what the job throws.
  template <class T>
  T run(std::function<Task<T>(Session&)> job, const std::function<void()>& tick = {}) {
    std::optional<Outcome<T>> outcome;
    Channel channel(*this);
    channel.submit<T>(std::move(job), [&](Outcome<T> ended) { outcome = std::move(ended); });
    for (deliver(); !outcome; deliver()) {
      if (tick) tick();
      wait(std::chrono::milliseconds(100));
    }
    if (outcome->error) std::rethrow_exception(outcome->error);
    return std::move(*outcome->value);
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Done = std::function<void(Outcome<std::any>)>;
  struct Order {
    Job job;
    Done done;
  };
  struct Delivery {
    Done done;
    Outcome<std::any> outcome;
  };
  struct Running {
    Order order;
    Clock::time_point start;
    std::unique_ptr<Session> session;
    std::unique_ptr<Session> replaced;
  };

  void submit(int channel, Job job, Done done);
  void close(int channel);
  void hold(int change);

  // The engine's thread.
  void work();
  bool take_orders();
  bool may_start(int channel, Clock::time_point now) const;
  /// Whether a running job is expected to end soon enough for a channel to keep in step with it.
  bool keeps_pace(int running, int channel, Clock::time_point now) const;
  void advance();
  void use_backend(const BackendFactory& factory);
  void leave_stand_in();
  void note_fallback(const std::exception_ptr& error);
  void recover(const std::exception_ptr& error);
  void finish(int channel, Outcome<std::any> outcome);
  void finish_all(const std::exception_ptr& error);

  const Options options_;
  int last_channel_ = 0;
  std::atomic<bool> backend_wanted_ = false;

  mutable std::mutex mutex_;  // guards the members down to `quitting_`
  std::condition_variable changed_;
  std::map<int, Order> waiting_;
  std::vector<int> closed_;
  std::map<int, Delivery> deliveries_;
  Status status_;
  std::shared_ptr<Backend> backend_;
  int holds_ = 0;
  bool busy_ = false;
  bool cancelling_ = false;
  bool quitting_ = false;

  // The engine's thread alone.
  /// True while the fallback is in use only because the first back end hasn't been tried yet.
  bool standing_in_ = options_.on_demand && options_.fallback;
  std::unique_ptr<Scheduler> scheduler_;
  std::map<int, Running> running_;
  /// Each channel's last session. Holding it keeps cached what the next job will most likely ask
  /// for.
  std::map<int, std::unique_ptr<Session>> previous_;
  /// How long each channel's last job ran.
  std::map<int, Clock::duration> durations_;

  std::thread thread_;
};

}  // namespace sounder
