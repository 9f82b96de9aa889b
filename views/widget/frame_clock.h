#pragma once

#include <QTimer>

#include <functional>

namespace sounder {

/// Paces the window. A frame takes the input so far, starts its jobs, and is presented when they
/// have ended, or without the slow ones when its time is up. Nothing ticks while nothing changes.
class FrameClock {
 public:
  struct Steps {
    /// Takes the input and the results so far. Returns whether there are new jobs to wait for.
    std::function<bool()> begin;
    std::function<void()> present;
    /// How long a frame waits for its jobs, in ms.
    std::function<int()> patience;
  };

  explicit FrameClock(Steps steps);

  /// Asks for a frame: at once, or after the one that is waiting.
  void request();
  /// Asks for a frame that first waits for the jobs that have been started.
  void await_jobs();
  /// Ends the wait, since the jobs have ended.
  void finish();
  bool idle() const { return !timer_.isActive(); }

 private:
  void tick();

  Steps steps_;
  QTimer timer_;
  /// A frame has begun, and hasn't been presented.
  bool waiting_ = false;
};

}  // namespace sounder
