#include "core/compute/session.h"

#include <algorithm>

#include "core/compute/lookahead.h"
#include "core/compute/readers.h"

namespace sounder {
namespace {

/// Where a time axis stands among the axes of `cells`, if they take one of its several steps.
std::optional<std::size_t> single_step(const Cells& cells) {
  for (std::size_t d = 0; d < cells.box.size(); ++d) {
    const Axis& axis = *cells.grid.axes[d];
    if (axis.role == Role::time && axis.size > 1 && cells.box[d].count == 1) return d;
  }
  return std::nullopt;
}

/// Whether the first of the cells is in this back end's memory. It isn't if a crew did the reading.
bool was_read_here(BlockStore& store, const Cells& cells, const std::vector<FieldPtr>& fields) {
  Box first = cells.box;
  for (Range& range : first) range.count = 1;
  return std::ranges::all_of(fields, [&](const FieldPtr& field) {
    return store.find(*field, footprint(*field, cells.grid, first)) != nullptr;
  });
}

}  // namespace

void Session::Pending::await_suspend(std::coroutine_handle<> job) const {
  session_->paused_ = job;
  session_->awaited_ = answer_;
}

Result Session::Pending::await_resume() const {
  if (answer_->error) std::rethrow_exception(answer_->error);
  if (session_->seen_) session_->seen_ = std::min(*session_->seen_, answer_->share);
  return answer_->result;
}

Session::Session(Scheduler& scheduler, Job job)
    : scheduler_(scheduler), job_(std::move(job)), task_(job_(*this)), paused_(task_.handle()) {}

Session::Pending Session::ask(const Request& request) {
  if (seen_) return {*this, scheduler_.glimpse(request)};
  if (single_step(request.cells)) steps_.push_back(request);
  std::shared_ptr<Answer> answer = scheduler_.ask(request, true);
  held_.push_back(answer);
  return {*this, std::move(answer)};
}

Session::Pending Session::ask_once(const Request& request) {
  if (seen_) throw Unfinished();
  return {*this, scheduler_.ask(request, false)};
}

Session::Pending Session::pause() {
  if (seen_) throw Unfinished();
  return {*this, scheduler_.turn(queues_ ? spent_ : std::chrono::nanoseconds(0))};
}

Task<std::any> Session::follow(TallyOrder order, Index values) {
  if (seen_ || !scheduler_.drags().may_pay(order.cells, values)) co_return std::any();
  const std::shared_ptr<Answer> answer = scheduler_.drags().follow(std::move(order));
  if (!answer) co_return std::any();
  const Pending pending(*this, answer);
  co_await pending;
  co_return answer->value;
}

void Session::read_next_step() {
  std::size_t bytes = 0;
  for (Request& request : std::exchange(steps_, {})) {
    const std::vector<FieldPtr> fields = inputs_of(request);
    if (!was_read_here(blocks(), request.cells, fields)) continue;
    const std::size_t d = single_step(request.cells).value_or(0);
    Range& step = request.cells.box[d];
    step.begin = step.end() % request.cells.grid.axes[d]->size;
    for (const auto& box : read_ahead(blocks(), request.cells, fields)) {
      if (std::ranges::count(held_, box) > 0) continue;
      held_.push_back(box);
      bytes += box->buffer->bytes();
    }
    if (bytes > blocks().budget() / 8) return;
  }
}

Index Session::part_cells(std::size_t bytes_per_cell) const {
  return std::clamp<Index>(static_cast<Index>(room() / bytes_per_cell), 1, backend().block_cells());
}

Task<std::shared_ptr<const Resident>> Session::resident(FieldPtr field, Box box) {
  if (seen_) throw Unfinished();
  std::shared_ptr<Answer> computing;
  std::shared_ptr<Resident> found = scheduler_.input(field, box, computing);
  while (!found) {
    const Pending pending(*this, computing);
    co_await pending;
    found = scheduler_.input(field, box, computing);
  }
  while (!blocks().readers().require(found, spent_)) {
    const Pending pending(*this, scheduler_.after_reading(found));
    co_await pending;
  }
  co_return found;
}

bool Session::resume() {
  if (!task_.handle().done() && (!awaited_ || awaited_->done)) {
    awaited_.reset();
    const auto start = std::chrono::steady_clock::now();
    paused_.resume();
    spent_ += std::chrono::steady_clock::now() - start;
  }
  return task_.handle().done();
}

}  // namespace sounder
