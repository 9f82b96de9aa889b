#pragma once

#include <exception>
#include <stdexcept>

namespace sounder {

/// A file or its contents can't be used. The message names the file and the cause.
class DataError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What was asked for makes no sense: a wrong option, name, index or expression.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Work ended early because its stop token was set.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

/// Whether `error`, which may be null, holds an exception of the class `Error`.
template <class Error>
bool is_error(const std::exception_ptr& error) {
  try {
    if (error) std::rethrow_exception(error);
  } catch (const std::exception& thrown) {
    return dynamic_cast<const Error*>(&thrown) != nullptr;
  }
  return false;
}

}  // namespace sounder
