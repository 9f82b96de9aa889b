#pragma once

// For matrix work that takes seconds and can't be cut into steps.

#include <future>
#include <thread>

#include "core/compute/session.h"

namespace sounder::spectral {

/// Starts `work` on a detached thread. Nobody waits for the thread when a job is cancelled or the
/// program ends, so `work` must own all that it uses, and use no static object.
template <class Work>
auto in_background(Work work) {
  std::packaged_task<std::invoke_result_t<Work&>()> task(std::move(work));
  auto result = task.get_future().share();
  std::thread(std::move(task)).detach();
  return result;
}

/// Awaits the future's value or exception. Meanwhile other work gets its turn, and the job can be
/// cancelled.
template <class T>
Task<T> result_of(Session& session, std::shared_future<T> future) {
  constexpr std::chrono::milliseconds kMoment(1);
  while (future.wait_for(kMoment) != std::future_status::ready) co_await session.pause();
  co_return future.get();
}

}  // namespace sounder::spectral
