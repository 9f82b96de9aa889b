// The cross-products of a correlation, from a team's workers.

#include <algorithm>

#include "core/cluster/deal.h"
#include "core/cluster/team.h"

namespace sounder::cluster {
namespace {

Workload workload_of(const Sample& sample) {
  Workload workload{sample.cells, sample.variables};
  workload.expressions.push_back(sample.weight);
  return workload;
}

/// Calls `visit` with every pair that has sums.
void for_pairs(int variables, const std::function<void(int, int)>& visit) {
  for (int j = 0; j < variables; ++j) {
    for (int i = 0; i <= j; ++i) visit(i, j);
  }
}

struct Products final : Order {
  Kind kind() const override { return Kind::multiply; }

  void put(Packer& out) const override {
    workload_of(sample).put(out, *data);
    out(boxes);
  }

  Task<std::string> perform(Session& session) const override {
    CrossProducts total(static_cast<int>(sample.variables.size()));
    for (const Box& box : boxes) {
      Sample part = sample;
      part.cells.box = box;
      const CrossProducts own = co_await cross_products(session, part);
      for_pairs(total.variables(), [&](int i, int j) { total.at(i, j).merge(own.at(i, j)); });
    }
    Packer out;
    for_pairs(total.variables(), [&](int i, int j) { out.raw(&total.at(i, j), 1); });
    co_return std::move(out.bytes);
  }

  CataloguePtr data;
  Sample sample;
  std::vector<Box> boxes;
};

}  // namespace

OrderPtr take_products(Unpacker& in, const CataloguePtr& data) {
  constexpr std::size_t kMostVariables = 1 << 12;
  const Workload workload = Workload::take(in, *data);
  const std::vector<Expr>& all = workload.expressions;
  require(all.size() > 1 && all.size() <= kMostVariables);
  auto order = std::make_shared<Products>();
  order->data = data;
  order->sample = {workload.cells, {all.begin(), all.end() - 1}, all.back()};
  require(std::ranges::count(order->sample.variables, Expr()) == 0);
  order->boxes = take_boxes(in, workload);
  return order;
}

Task<std::optional<CrossProducts>> Team::multiply(Session& session, Sample sample) {
  const std::optional<Assignment> assignment = assignment_for(workload_of(sample));
  if (!assignment) co_return std::nullopt;
  Products whole;
  whole.data = assignment->data;
  whole.sample = sample;
  std::vector<OrderPtr> orders;
  for (std::vector<Box>& part : deal(sample.cells.box, std::ssize(assignment->workers))) {
    whole.boxes = std::move(part);
    orders.push_back(std::make_shared<Products>(whole));
  }
  CrossProducts total(static_cast<int>(sample.variables.size()));
  const std::function<void(std::string_view)> merge = [&](std::string_view reply) {
    Unpacker in(reply);
    for_pairs(total.variables(), [&](int i, int j) {
      PairSums sums;
      in.raw(&sums, 1);
      total.at(i, j).merge(sums);
    });
  };
  OrderBatch round(*assignment, orders);
  co_await round.finish(session, merge);
  co_return total;
}

}  // namespace sounder::cluster
