#include "core/cluster/pipes.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <utility>

#include "core/compute/engine.h"

namespace sounder::cluster {
namespace {

constexpr std::size_t kLongestRemarks = 4096;
constexpr std::size_t kLongestLine = 1 << 16;

/// Reads the available bytes, which may be none yet. Returns nullopt at the end of the pipe.
std::optional<std::string> read_some(int end) {
  std::string bytes(1 << 16, 0);
  const ssize_t count = read(end, bytes.data(), bytes.size());
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) return std::nullopt;
  bytes.resize(std::max<ssize_t>(count, 0));
  return bytes;
}

/// Blocks SIGPIPE on this thread, so that a write to a closed pipe fails and doesn't end the
/// program.
void block_broken_pipes() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

}  // namespace

Pipes::Pipes(LinkPtr link, Ends ends, Direction outward)
    : link_(std::move(link)),
      ends_(ends),
      outward_(outward),
      reader_(outward == Direction::to_cluster ? Direction::from_cluster : Direction::to_cluster),
      bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
  if (bell_ < 0) throw std::system_error(errno, std::generic_category(), "a pipe can't be watched");
  fcntl(ends.out, F_SETFL, fcntl(ends.out, F_GETFL) | O_NONBLOCK);
  link_->attach([bell = bell_] { eventfd_write(bell, 1); });
}

Pipes::~Pipes() {
  link_->attach(nullptr);
  close(bell_);
}

std::optional<std::string> Pipes::carry() try {
  block_broken_pipes();
  while (!link_->ended()) {
    for (Message& message : link_->collect()) {
      unsent_ += to_lines(std::move(message).bytes(), outward_);
    }
    std::array<pollfd, 4> watched{{{ends_.in, POLLIN},
                                   {unsent_.empty() ? -1 : ends_.out, POLLOUT},
                                   {ends_.errors, POLLIN},
                                   {bell_, POLLIN}}};
    poll(watched.data(), watched.size(), 200);
    eventfd_t rings = 0;
    eventfd_read(bell_, &rings);
    // In this order, so that a login's banner doesn't hide the queue's news that followed it.
    if (watched[0].revents != 0 && !read_messages()) break;
    if (watched[2].revents != 0) read_remarks(ends_.errors);
    if (watched[1].revents != 0 && !write_messages()) break;
    if (const auto silence = link_->silence()) return "the other side has " + *silence;
  }
  note(std::exchange(line_, {}));
  return std::nullopt;
} catch (const std::exception&) {
  return describe(std::current_exception());
}

bool Pipes::read_messages() {
  const std::optional<std::string> bytes = read_some(ends_.in);
  if (!bytes) return false;
  received_ += bytes->size();
  line_ += *bytes;
  std::size_t start = 0;
  for (std::size_t end = 0; (end = line_.find('\n', start)) != std::string::npos; start = end + 1) {
    LineReader::Line line = reader_.read(std::string_view(line_).substr(start, end - start));
    if (line.noise.size() + 1 < end - start) link_->note_activity();
    if (!line.noise.empty()) note(std::string(line.noise) + '\n');
    if (line.message) link_->deliver(Message::from(std::move(*line.message)));
  }
  line_.erase(0, start);
  if (line_.size() > kLongestLine) note(std::exchange(line_, {}));
  return true;
}

bool Pipes::write_messages() {
  const ssize_t count = write(ends_.out, unsent_.data() + written_, unsent_.size() - written_);
  if (count < 0) return errno == EAGAIN || errno == EINTR;
  sent_ += count;
  written_ += count;
  if (written_ > unsent_.size() / 2) unsent_.erase(0, std::exchange(written_, 0));
  return true;
}

void Pipes::read_remarks(int& end) {
  const std::optional<std::string> bytes = read_some(end);
  if (!bytes) end = -1;
  if (bytes && &end == &ends_.errors) note(*bytes);
}

void Pipes::listen() {
  const Clock::time_point until = Clock::now() + std::chrono::milliseconds(50);
  while (Clock::now() < until) {
    std::array<pollfd, 2> watched{{{ends_.errors, POLLIN}, {ends_.in, POLLIN}}};
    poll(watched.data(), watched.size(), 10);
    if (watched[0].revents != 0) read_remarks(ends_.errors);
    // Drain the output too, since the command can't exit while it is blocked on writing.
    if (watched[1].revents != 0) read_remarks(ends_.in);
  }
}

void Pipes::note(std::string_view text) {
  const std::lock_guard lock(mutex_);
  remarks_ += text;
  if (remarks_.size() > kLongestRemarks) remarks_.erase(0, remarks_.size() - kLongestRemarks);
}

std::string Pipes::remarks() const {
  const std::lock_guard lock(mutex_);
  return remarks_;
}

}  // namespace sounder::cluster
