#pragma once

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

}  // namespace sounder
