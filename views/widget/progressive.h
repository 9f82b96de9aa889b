#pragma once

#include <QTimer>

#include "core/base/error.h"
#include "core/compute/engine.h"

namespace sounder {

/// What a job that is still running has to show.
template <class T>
struct Glimpse {
  /// None if the job has nothing to show yet, or never has partial results.
  std::optional<T> value;
  /// The share of the cells that `value` covers; below 1.
  double share = 0;
};

/// "Partial: 37% of the cells".
inline std::string describe_partial(double share) {
  const int percent = static_cast<int>(100 * share);
  return "Partial: " + (percent == 0 ? "under 1" : std::to_string(percent)) + "% of the cells";
}

/// A channel for what is on screen. While a job is slow, it is run again now and then on what is
/// known so far. When it ends, the next time step is read ahead. GUI thread.
template <class T>
class Progressive {
 public:
  using Job = std::function<Task<T>(Session&)>;
  static constexpr int kPatienceMs = 400;

  Progressive(Engine& engine, std::function<void(Glimpse<T>)> glimpsed)
      : engine_(engine), whole_(engine), glimpsed_(std::move(glimpsed)) {
    timer_.setSingleShot(true);
    QObject::connect(&timer_, &QTimer::timeout, [this] { take_glimpse(); });
  }

  /// Like Engine::Channel::submit. No glimpse of this job, or of an older one, comes after `done`.
  void submit(Job job, std::function<void(Outcome<T>)> done) {
    latest_ = job;
    whole_.submit<T>([job](Session& session) { return whole(session, job); },
                     [this, done, number = ++submitted_](Outcome<T> outcome) {
                       forget();
                       if (number == submitted_ || is_error<Cancelled>(outcome.error))
                         latest_ = nullptr;
                       if (latest_) timer_.start(kPatienceMs);
                       done(std::move(outcome));
                     });
    if (!timer_.isActive() && !glimpsing_) timer_.start(kPatienceMs);
  }

  /// Drops the glimpse that is under way, for example when its data is no longer shown.
  void forget() {
    timer_.stop();
    glimpses_.reset();
    glimpsing_ = false;
  }

 private:
  static Task<T> whole(Session& session, Job job) {
    T value = co_await job(session);
    session.read_next_step();
    co_return value;
  }

  static Task<Glimpse<T>> part(Session& session, Job job) {
    session.glimpse();
    Glimpse<T> seen;
    seen.value = co_await job(session);
    seen.share = session.seen();
    // A glimpse of all the cells is dropped, since the job itself is about to end.
    if (seen.share >= 1) seen.value.reset();
    co_return seen;
  }

  void take_glimpse() {
    if (!glimpses_) glimpses_.emplace(engine_);
    glimpsing_ = true;
    glimpses_->submit<Glimpse<T>>(
        [job = latest_](Session& session) { return part(session, job); },
        [this](Outcome<Glimpse<T>> outcome) {
          glimpsing_ = false;
          // The pause is four times as long as the glimpse, so glimpses take a fifth of the time at
          // most.
          timer_.start(std::max(kPatienceMs / 2, static_cast<int>(4e3 * outcome.seconds)));
          // Errors are ignored here, since the whole job reports them.
          glimpsed_(std::move(outcome.value).value_or(Glimpse<T>()));
        });
  }

  Engine& engine_;
  Engine::Channel whole_;
  std::optional<Engine::Channel> glimpses_;
  std::function<void(Glimpse<T>)> glimpsed_;
  Job latest_;
  int submitted_ = 0;
  bool glimpsing_ = false;
  QTimer timer_;
};

}  // namespace sounder
