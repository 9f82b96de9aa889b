#include "core/compute/engine.h"

#include <algorithm>

#include "core/base/error.h"

namespace sounder {
namespace {

/// A job younger than this may finish although a newer one waits, so that a drag shows frames.
constexpr std::chrono::milliseconds kShortJob(400);
/// Jobs this short always wait for each other. On the CPU an extra frame for the quick ones would
/// take its time from the slow ones.
constexpr std::chrono::milliseconds kFrame(16);
constexpr std::chrono::milliseconds kFrameOnHost(33);

}  // namespace

std::string describe(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::bad_alloc&) {
    return "there is not enough memory";
  } catch (const std::exception& other) {
    return other.what();
  }
}

Engine::Engine(Options options) : options_(std::move(options)), thread_([this] { work(); }) {}

Engine::~Engine() {
  {
    const std::lock_guard lock(mutex_);
    quitting_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Engine::submit(int channel, Job job, Done done) {
  const std::lock_guard lock(mutex_);
  waiting_[channel] = {std::move(job), std::move(done)};
  if (holds_ == 0) changed_.notify_all();
}

void Engine::close(int channel) {
  const std::lock_guard lock(mutex_);
  waiting_.erase(channel);
  deliveries_.erase(channel);
  closed_.push_back(channel);
  changed_.notify_all();
}

void Engine::hold(int change) {
  const std::lock_guard lock(mutex_);
  holds_ += change;
  if (holds_ == 0) changed_.notify_all();
}

void Engine::deliver() {
  // One at a time, since a `done` may close another channel.
  while (true) {
    std::unique_lock lock(mutex_);
    if (deliveries_.empty()) return;
    Delivery delivery = std::move(deliveries_.extract(deliveries_.begin()).mapped());
    lock.unlock();
    delivery.done(std::move(delivery.outcome));
  }
}

void Engine::wait(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience,
                    [&] { return !deliveries_.empty() || (!busy_ && waiting_.empty()); });
}

void Engine::wait_for_background() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !busy_ && waiting_.empty() && !status_.indexing; });
}

void Engine::cancel_all() {
  const std::lock_guard lock(mutex_);
  for (auto& [channel, order] : std::exchange(waiting_, {})) {
    deliveries_[channel] = {std::move(order.done), {{}, std::make_exception_ptr(Cancelled())}};
  }
  cancelling_ = true;
  changed_.notify_all();
}

bool Engine::idle() const {
  const std::lock_guard lock(mutex_);
  return !busy_ && waiting_.empty() && deliveries_.empty();
}

Engine::Status Engine::status() const {
  const std::lock_guard lock(mutex_);
  Status status = status_;
  if (backend_) status.traffic = backend_->traffic();
  return status;
}

void Engine::work() {
  // Early, so that a device starts while the window opens. A failure recurs in the first job.
  try {
    use_backend(standing_in_ ? options_.fallback : options_.backend);
  } catch (const std::exception&) {
    recover(std::current_exception());
  }
  while (take_orders()) {
    try {
      advance();
    } catch (const std::exception&) {
      recover(std::current_exception());
    }
  }
  running_.clear();
  previous_.clear();
  scheduler_.reset();
}

bool Engine::take_orders() {
  std::unique_lock lock(mutex_);
  busy_ = !running_.empty();
  status_.indexing = scheduler_ && scheduler_->drags().busy();
  if (scheduler_) status_.indexed_results = scheduler_->drags().answered();
  if (!busy_) {
    status_.busy_since.reset();
    changed_.notify_all();
  }
  changed_.wait(lock, [&] {
    return quitting_ || busy_ || status_.indexing || cancelling_ || !closed_.empty() ||
           (holds_ == 0 && !waiting_.empty());
  });
  if (quitting_) return false;

  const auto now = Clock::now();
  std::vector<int> due;
  for (const auto& [channel, order] : waiting_) {
    if (holds_ == 0 && may_start(channel, now)) due.push_back(channel);
  }
  std::map<int, Order> orders;
  for (const int channel : due) orders.insert(waiting_.extract(channel));
  const std::vector<int> closed = std::exchange(closed_, {});
  const bool cancelling = std::exchange(cancelling_, false);
  busy_ = busy_ || !orders.empty();
  lock.unlock();

  for (const int channel : closed) {
    running_.erase(channel);
    previous_.erase(channel);
    durations_.erase(channel);
  }
  if (cancelling) finish_all(std::make_exception_ptr(Cancelled()));
  if (cancelling && scheduler_) scheduler_->drags().cancel();
  for (auto& [channel, order] : orders) {
    // A replaced job lingers until its successor has asked again for what the two share.
    Running& running = running_[channel];
    if (running.session) durations_[channel] = now - running.start;
    running.order = std::move(order);
    running.start = now;
    if (running.session) running.replaced = std::move(running.session);
  }
  lock.lock();
  status_.busy_since.reset();
  for (const auto& [channel, running] : running_) {
    status_.busy_since = std::min(running.start, status_.busy_since.value_or(now));
  }
  return true;
}

bool Engine::keeps_pace(int running, int channel, Clock::time_point now) const {
  const auto duration = [&](int own) {
    return durations_.contains(own) ? durations_.at(own) : Clock::duration::zero();
  };
  const bool on_host = backend_ && backend_->location() == Buffer::Location::host;
  const auto patience =
      std::max<Clock::duration>(on_host ? kFrameOnHost : kFrame, duration(channel) * 3 / 2);
  return std::max(duration(running), now - running_.at(running).start) < patience;
}

/// Jobs of about one pace start together, so that they share passes and their views stay in step.
/// A slower one lags alone.
bool Engine::may_start(int channel, Clock::time_point now) const {
  return std::ranges::none_of(running_, [&](const auto& entry) {
    const auto& [other, running] = entry;
    return waiting_.contains(other) && now - running.start < kShortJob &&
           (other == channel || keeps_pace(other, channel, now));
  });
}

void Engine::advance() {
  if (running_.empty()) {
    if (scheduler_ && scheduler_->drags().busy()) scheduler_->step(true);
    return;
  }
  if (standing_in_ && backend_wanted_) leave_stand_in();
  if (!scheduler_) {
    const bool falls_back = standing_in_ || !status().fallback_reason.empty();
    use_backend(falls_back ? options_.fallback : options_.backend);
  }
  std::optional<double> reported;
  for (auto next = running_.begin(); next != running_.end();) {
    auto& [channel, running] = *next++;
    if (!running.session)
      running.session = std::make_unique<Session>(*scheduler_, running.order.job);
    const bool ended = running.session->resume();
    running.replaced.reset();
    if (!ended) {
      if (running.session->reported()) reported = running.session->reported();
      continue;
    }
    Outcome<std::any> outcome;
    try {
      outcome.value = running.session->result();
      scheduler_->backend().synchronize();
    } catch (const DeviceError&) {
      throw;
    } catch (const std::exception&) {
      outcome = {{}, std::current_exception()};
    }
    finish(channel, std::move(outcome));
  }
  if (!running_.empty()) scheduler_->step();
  const std::lock_guard lock(mutex_);
  status_.progress = reported.value_or(scheduler_->progress());
}

void Engine::use_backend(const BackendFactory& factory) {
  for (auto& [channel, running] : running_) {
    running.session.reset();
    running.replaced.reset();
  }
  previous_.clear();
  scheduler_.reset();
  std::shared_ptr<Backend> backend = factory();
  scheduler_ = std::make_unique<Scheduler>(backend, options_.memory_limit);
  const std::lock_guard lock(mutex_);
  status_.backend = backend->name();
  status_.hardware = backend->description();
  backend_ = std::move(backend);
  if (options_.wake) options_.wake(false);
}

void Engine::leave_stand_in() {
  standing_in_ = false;
  std::shared_ptr<Backend> started;
  try {
    started = options_.backend();
  } catch (const std::exception&) {
    return note_fallback(std::current_exception());  // the fallback stays, with its cached data
  }
  use_backend([&] { return started; });
}

void Engine::note_fallback(const std::exception_ptr& error) {
  const std::lock_guard lock(mutex_);
  status_.fallback_reason = describe(error);
  status_.device_failed = !is_error<NoDevice>(error);
}

void Engine::recover(const std::exception_ptr& error) {
  if (!options_.fallback || standing_in_ || !status().fallback_reason.empty()) {
    finish_all(error);
    previous_.clear();
    scheduler_.reset();
    return;
  }
  note_fallback(error);
  try {
    use_backend(options_.fallback);  // the running jobs start over
  } catch (const std::exception&) {
    finish_all(std::current_exception());
  }
}

void Engine::finish(int channel, Outcome<std::any> outcome) {
  Running running = std::move(running_.extract(channel).mapped());
  const auto now = Clock::now();
  durations_[channel] = now - running.start;
  outcome.seconds = std::chrono::duration<double>(now - running.start).count();
  // A job that ended early may hold open requests, which would go on being worked on.
  previous_[channel] = outcome.error ? nullptr : std::move(running.session);
  running.session.reset();
  const std::lock_guard lock(mutex_);
  if (std::find(closed_.begin(), closed_.end(), channel) != closed_.end()) return;
  deliveries_[channel] = {std::move(running.order.done), std::move(outcome)};
  changed_.notify_all();
  // Don't wait for a job that was slow last time. The engine's owner limits how long it waits for
  // the others.
  const auto is_sibling = [&](const auto& other) {
    return other.second.start == running.start && keeps_pace(other.first, channel, running.start);
  };
  if (options_.wake) options_.wake(std::ranges::any_of(running_, is_sibling));
}

void Engine::finish_all(const std::exception_ptr& error) {
  while (!running_.empty()) finish(running_.begin()->first, {{}, error});
}

}  // namespace sounder
