#include "core/cluster/link.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/base/text.h"
#include "core/cluster/wire.h"

namespace sounder::cluster {
namespace {

using Kind = Message::Kind;
using Seconds = std::chrono::duration<double>;

Seconds timeout() {
  static const double seconds = [] {
    const char* text = std::getenv("SOUNDER_TIMEOUT");
    const double given = parse_number(text != nullptr ? text : "").value_or(0);
    return given > 0 ? std::max(given, 1.0) : 30;
  }();
  return Seconds(seconds);
}

bool is_answer(Kind kind) { return kind >= Kind::progress && kind <= Kind::failure; }

}  // namespace

std::string version() { return SOUNDER_VERSION " (protocol 1)"; }

// The kind and id go last, so that a long body stays where it is.
std::string Message::bytes() && {
  Packer packer{std::move(body)};
  packer.raw(&id, 1);
  packer.raw(&kind, 1);
  return std::move(packer.bytes);
}

Message Message::from(std::string bytes) {
  Message message;
  constexpr std::size_t kTail = sizeof(message.id) + sizeof(message.kind);
  require(bytes.size() >= kTail);
  Unpacker tail(std::string_view(bytes).substr(bytes.size() - kTail));
  tail.raw(&message.id, 1);
  tail.raw(&message.kind, 1);
  require(message.kind <= Kind::farewell);
  bytes.resize(bytes.size() - kTail);
  message.body = std::move(bytes);
  return message;
}

void Link::send(Message message) {
  const std::lock_guard lock(mutex_);
  if (message.kind == Kind::order) awaited_.insert(message.id);
  if (message.kind == Kind::withdraw) {
    std::erase_if(incoming_, [&](const Message& own) { return own.id == message.id; });
    if (awaited_.erase(message.id) == 0) return;
  }
  if (reason_) return;
  in_use_ = true;
  outgoing_.push_back(std::move(message));
  if (wake_) wake_();
}

std::optional<Message> Link::receive(Clock::duration patience, std::optional<std::uint64_t> id) {
  std::unique_lock lock(mutex_);
  auto found = incoming_.end();
  arrived_.wait_for(lock, patience, [&] {
    found =
        std::ranges::find_if(incoming_, [&](const Message& own) { return !id || own.id == id; });
    return found != incoming_.end() || reason_ || std::exchange(interrupted_, false);
  });
  if (found == incoming_.end()) {
    if (reason_) throw LinkEnded(*reason_);
    return std::nullopt;
  }
  Message message = std::move(*found);
  incoming_.erase(found);
  return message;
}

void Link::interrupt() {
  const std::lock_guard lock(mutex_);
  interrupted_ = true;
  arrived_.notify_all();
}

void Link::end(std::string reason) {
  const std::lock_guard lock(mutex_);
  if (!reason_) reason_ = std::move(reason);
  arrived_.notify_all();
  if (wake_) wake_();
}

std::optional<std::string> Link::ended() const {
  const std::lock_guard lock(mutex_);
  return reason_;
}

void Link::attach(std::function<void()> wake) {
  const std::lock_guard lock(mutex_);
  wake_ = std::move(wake);
}

std::deque<Message> Link::collect() {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  // Often enough for any timeout that the other end may have.
  if (in_use_ && outgoing_.empty() && now - spoke_ > Seconds(0.3)) outgoing_.emplace_back();
  if (!outgoing_.empty()) spoke_ = now;
  return std::exchange(outgoing_, {});
}

void Link::deliver(Message message) {
  const std::lock_guard lock(mutex_);
  in_use_ = true;
  silent_ = {};
  if (message.kind == Kind::pulse) return;
  if (is_answer(message.kind) && !awaited_.contains(message.id)) return;
  if (message.kind == Kind::reply || message.kind == Kind::failure) awaited_.erase(message.id);
  incoming_.push_back(std::move(message));
  arrived_.notify_all();
}

void Link::note_activity() {
  const std::lock_guard lock(mutex_);
  silent_ = {};
}

std::optional<std::string> Link::silence() {
  const std::lock_guard lock(mutex_);
  const Clock::time_point now = Clock::now();
  const Clock::duration passed = now - std::exchange(asked_, now);
  if (in_use_) silent_ += std::min<Clock::duration>(passed, std::chrono::milliseconds(500));
  if (silent_ < timeout()) return std::nullopt;
  return fmt::format("said nothing for {:g} seconds", timeout().count());
}

}  // namespace sounder::cluster
