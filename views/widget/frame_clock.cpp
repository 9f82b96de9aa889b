#include "views/widget/frame_clock.h"

#include <utility>

namespace sounder {

FrameClock::FrameClock(Steps steps) : steps_(std::move(steps)) {
  timer_.setSingleShot(true);
  timer_.setTimerType(Qt::PreciseTimer);
  QObject::connect(&timer_, &QTimer::timeout, [this] { tick(); });
}

void FrameClock::request() {
  if (!timer_.isActive()) timer_.start(0);
}

void FrameClock::await_jobs() {
  if (!std::exchange(waiting_, true)) timer_.start(steps_.patience());
}

void FrameClock::finish() {
  waiting_ = true;
  tick();
}

void FrameClock::tick() {
  // The next frame begins before this one is drawn, so that the engine works meanwhile.
  const bool due = waiting_;
  const bool has_jobs = steps_.begin();
  timer_.stop();
  waiting_ = false;
  if (has_jobs) await_jobs();
  if (due || !has_jobs) steps_.present();
}

}  // namespace sounder
