#include "core/cluster/team.h"

#include <algorithm>

#include "core/cluster/connection.h"
#include "core/compute/boxes.h"

namespace sounder::cluster {
namespace {

/// For fewer cells than this, sending an order takes longer than computing them here.
constexpr Index kLeastPart = 1 << 14;

}  // namespace

TicketPtr Assignment::start(std::size_t worker, const OrderPtr& order) const {
  Worker& own = *workers[worker];
  return own.start(order,
                   own.is_near() ? Subject() : Subject{&data->origin(), data->fingerprint()});
}

OrderBatch::OrderBatch(const Assignment& assignment, const std::vector<OrderPtr>& orders)
    : replies_(orders.size()) {
  for (std::size_t n = 0; n < orders.size(); ++n)
    tickets_.push_back(assignment.start(n, orders[n]));
}

bool OrderBatch::step(const std::function<void(std::string_view)>& take) {
  // Poll every ticket, so that one worker's error doesn't wait behind another's work.
  for (std::size_t n = taken_; n < tickets_.size(); ++n) {
    if (!replies_[n]) replies_[n] = tickets_[n]->wait(n == taken_ ? kMoment : 0 * kMoment);
  }
  for (; taken_ < tickets_.size() && replies_[taken_]; ++taken_) {
    take(*std::exchange(replies_[taken_], std::nullopt));
  }
  return taken_ == tickets_.size();
}

Task<bool> OrderBatch::finish(Session& session, std::function<void(std::string_view)> take) {
  while (!step(take)) {
    session.report(progress());
    co_await session.pause();
  }
  co_return true;
}

double OrderBatch::progress() const {
  double sum = 0;
  for (std::size_t n = 0; n < tickets_.size(); ++n) {
    sum += n < taken_ || replies_[n] ? 1 : tickets_[n]->progress();
  }
  return sum / static_cast<double>(tickets_.size());
}

bool Team::is_near() const { return std::ranges::all_of(workers_, &Worker::is_near); }

std::vector<std::string> Team::notices() const {
  std::vector<std::string> all(workers_.size());
  std::ranges::transform(workers_, all.begin(), &Worker::trouble);
  std::erase(all, "");
  return all;
}

std::optional<Assignment> Team::assignment_for(const Workload& workload) const {
  const Index cells = cell_count(workload.cells.box);
  if (cells == 0) return std::nullopt;
  CataloguePtr data;
  for (const FieldPtr& field : workload.fields()) {
    if (field->is_computed()) return std::nullopt;
    if (!data) data = Catalogue::holding(*field);
  }
  const auto can_travel = [&] { return data && workload.can_travel(*data); };
  if (data && data->origin().home) {
    if (!can_travel()) return std::nullopt;
    return Assignment{{data->origin().home}, data};
  }
  const Index parts = std::min(std::ssize(workers_), cells / kLeastPart);
  if (parts < 2 || !(is_near() || can_travel())) return std::nullopt;
  return Assignment{{workers_.begin(), workers_.begin() + parts}, data};
}

Team* team_of(const Session& session) { return dynamic_cast<Team*>(session.backend().crew()); }

std::vector<Box> take_boxes(Unpacker& in, const Workload& workload) {
  auto boxes = in.get<std::vector<Box>>();
  for (const Box& box : boxes) require(lies_in(box, workload.cells.box));
  return boxes;
}

}  // namespace sounder::cluster
