#include "core/compute/readers.h"

#include <algorithm>
#include <utility>

#include "core/data/chunking.h"

namespace sounder {
namespace {

using State = Resident::State;
using std::chrono::nanoseconds;

/// Each thread may spread its piece over all cores, so a few threads are enough, unless a piece has
/// few chunks.
constexpr std::size_t kMostThreads = 4;
/// New jobs wait this long at most.
constexpr std::chrono::milliseconds kMoment(1);

}  // namespace

Readers::~Readers() {
  {
    const std::lock_guard lock(mutex_);
    quitting_ = true;
  }
  ordered_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

bool Readers::require(const std::shared_ptr<Resident>& resident, nanoseconds spent) {
  if (resident->state == State::whole) return true;
  const std::lock_guard lock(mutex_);
  if (resident->error) std::rethrow_exception(std::exchange(resident->error, nullptr));
  enqueue(resident, spent);
  return resident->state == State::whole;
}

void Readers::read_ahead(const std::shared_ptr<Resident>& resident) {
  if (resident->state != State::unread) return;
  const std::lock_guard lock(mutex_);
  if (!resident->error) enqueue(resident, std::nullopt);
}

void Readers::wait(std::uint64_t seen) {
  std::unique_lock lock(mutex_);
  ending_.wait_for(lock, kMoment, [&] { return ended_ != seen || orders_.empty(); });
}

void Readers::enqueue(const std::shared_ptr<Resident>& resident, std::optional<nanoseconds> spent) {
  if (resident->state == State::unread) {
    const std::size_t readers = chunking_of(*resident->field).readers;
    if (threads_.size() < std::min(std::max(kMostThreads, readers), orders_.size() + 1))
      threads_.emplace_back([this] { work(); });
    orders_.push_back({resident, resident->field->id(), cell_count(resident->box), spent, readers});
    resident->state = State::reading;
    ordered_.notify_one();
    return;
  }
  for (Order& order : orders_) {
    const bool same =
        !order.resident.owner_before(resident) && !resident.owner_before(order.resident);
    if (same && spent) order.spent = std::min(*spent, order.spent.value_or(*spent));
  }
}

Readers::Orders::iterator Readers::most_urgent() {
  const auto must_wait = [&](const Order& order) {
    return order.busy || busy_fields_.count(order.field) >= order.readers;
  };
  const auto rank = [&](const Order& order) {
    return std::tuple(must_wait(order), order.spent.value_or(nanoseconds::max()),
                      order.spent ? order.cells : 0);
  };
  const auto first = std::ranges::min_element(orders_, {}, rank);
  return first == orders_.end() || must_wait(*first) ? orders_.end() : first;
}

void Readers::end(Orders::iterator order, Resident* resident) {
  if (resident != nullptr)
    resident->state = resident->unread.empty() ? State::whole : State::unread;
  orders_.erase(order);
  ++ended_;
  ending_.notify_all();
}

void Readers::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    auto order = orders_.end();
    ordered_.wait(lock, [&] { return quitting_ || (order = most_urgent()) != orders_.end(); });
    if (quitting_) return;
    const bool wanted = order->resident.use_count() > 1;
    const std::shared_ptr<Resident> resident = order->resident.lock();
    if (!wanted || !resident) {
      end(order, resident.get());
      continue;
    }

    order->busy = true;
    busy_fields_.insert(order->field);
    lock.unlock();
    const auto start = std::chrono::steady_clock::now();
    std::exception_ptr error;
    try {
      backend_.load(*resident->field, resident->unread.back(), *resident->buffer, resident->loaded);
      resident->loaded += cell_count(resident->unread.back());
      resident->unread.pop_back();
    } catch (const std::exception&) {
      error = std::current_exception();
    }
    const nanoseconds time = std::chrono::steady_clock::now() - start;
    lock.lock();
    order->busy = false;
    busy_fields_.erase(busy_fields_.find(order->field));

    resident->read_time += time;
    resident->error = error;
    if (order->spent) *order->spent += time;
    if (error || resident->unread.empty()) end(order, resident.get());
    // This thread may now turn to another field, and leave an order for this one.
    if (orders_.size() > 1) ordered_.notify_one();
  }
}

}  // namespace sounder
