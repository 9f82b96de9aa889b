#include "app/python/python_link.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/zarr/store.h"

namespace sounder {

PythonLink::PythonLink(const std::string& sockets, std::function<void(Json)> heard)
    : heard_(std::move(heard)) {
  std::vector<int> numbers;
  for (const std::string_view word : split(sockets, ',')) {
    const auto number = static_cast<int>(parse_integer(word).value_or(-1));
    // Otherwise a child process, such as ffmpeg or a launcher, would keep the sockets open.
    if (fcntl(number, F_SETFD, FD_CLOEXEC) == 0) numbers.push_back(number);
  }
  if (numbers.size() != 2)
    throw UsageError("--python is for the Python package, which gives it two sockets");
  socket_ = numbers[0];
  zarr::borrow_from(numbers[1]);
  listener_ = std::thread([this] { listen(); });
}

PythonLink::~PythonLink() {
  shutdown(socket_, SHUT_RDWR);
  listener_.join();
}

void PythonLink::listen() const {
  std::string lines;
  std::array<char, 1 << 16> bytes{};
  for (ssize_t size = 0; (size = recv(socket_, bytes.data(), bytes.size(), 0)) > 0;) {
    lines.append(bytes.data(), size);
    for (std::size_t end = 0; (end = lines.find('\n')) != std::string::npos;
         lines.erase(0, end + 1)) {
      Json request = Json::parse(lines.substr(0, end), nullptr, false);
      if (request.is_object()) heard_(std::move(request));
    }
  }
  alarm(2);
  heard_(nullptr);
}

void PythonLink::answer(const Json& message) const {
  const std::string line = message.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
  // A failure is ignored here, since the listener reports when Python has gone.
  send(socket_, line.data(), line.size(), MSG_NOSIGNAL);
}

}  // namespace sounder
