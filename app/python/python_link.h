#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <thread>

namespace sounder {

/// The program's end of the sockets that the Python package has given it: one for requests and
/// answers, each a line of JSON, and one for the chunks of xarray objects.
class PythonLink {
 public:
  using Json = nlohmann::json;

  /// `sockets` are the two numbers, with a comma between them. `heard` is called on another thread
  /// with each request, and with null once Python has gone; the program then has two seconds to end
  /// by itself. Throws UsageError.
  PythonLink(const std::string& sockets, std::function<void(Json)> heard);
  ~PythonLink();
  PythonLink(const PythonLink&) = delete;
  PythonLink& operator=(const PythonLink&) = delete;

  void answer(const Json& message) const;

 private:
  void listen() const;

  int socket_ = -1;
  std::function<void(Json)> heard_;
  std::thread listener_;
};

}  // namespace sounder
