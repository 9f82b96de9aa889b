#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

namespace sounder {

/// A coroutine that gives a T. It starts when awaited, and destroying it cancels it.
///
/// GCC 12 destroys a brace-initialised temporary twice if it stands in a co_await expression, and
/// may evaluate both arms of a ?: that holds one. So name such values first, and use `if`.
template <class T>
class [[nodiscard]] Task {
 public:
  struct promise_type {
    // Without a constructor, the compiler would try to fill these members from the arguments of
    // the coroutine.
    promise_type() = default;

    std::optional<T> value;
    std::exception_ptr error;
    std::coroutine_handle<> caller = std::noop_coroutine();

    struct ResumeCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> own) noexcept {
        return own.promise().caller;
      }
    };

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    void return_value(T result) { value = std::move(result); }
    void unhandled_exception() { error = std::current_exception(); }
  };
  using Handle = std::coroutine_handle<promise_type>;

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Task& operator=(Task&&) = delete;
  ~Task() {
    if (handle_) handle_.destroy();
  }

  Handle handle() const { return handle_; }

  bool await_ready() const noexcept { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) noexcept {
    handle_.promise().caller = caller;
    return handle_;
  }
  /// The result of a task that is done; or what it threw.
  T await_resume() {
    if (handle_.promise().error) std::rethrow_exception(handle_.promise().error);
    return std::move(*handle_.promise().value);
  }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace sounder
