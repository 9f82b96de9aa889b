#include "core/change/plan.h"

#include "core/change/tiles.h"

namespace sounder::change {

void Space::locate(const Finding& finding, Box& cells) const {
  cells.resize(box.size());
  Index first = finding.first;
  Index last = finding.last;
  for (std::size_t d = box.size(); d-- > 0;) {
    const Index n = box[d].count;
    cells[d] = {box[d].begin + first % n, last % n - first % n + 1};
    first /= n;
    last /= n;
  }
}

std::vector<Index> Space::strides() const {
  std::vector<Index> all(box.size(), 1);
  for (std::size_t d = box.size(); d-- > 1;) all[d - 1] = all[d] * box[d].count;
  return all;
}

std::string why_none(const Plan& plan) {
  return plan.space.holds_regions()
             ? "No region changes that fast. Try a lower rate, or the other direction."
             : "No step is that abrupt. Try a smaller one, or the other direction.";
}

Task<TileResult> Plan::search(Session& session, Box tile, Interval progress) const {
  TileResult result;
  const Sink keep = [&](std::span<const Finding> found) {
    result.findings.insert(result.findings.end(), found.begin(), found.end());
  };
  result.present = co_await stream_findings(session, tile, progress, keep);
  co_return result;
}

Task<std::uint64_t> stream_all(Session& session, const Plan& plan, Sink sink) {
  Lookahead lookahead = walk_tiles(session, plan.tiles, plan.input);
  const auto tiles = static_cast<double>(plan.tiles.size());
  std::uint64_t present = 0;
  for (std::size_t t = 0; t < plan.tiles.size(); ++t) {
    const Interval progress{static_cast<double>(t) / tiles, static_cast<double>(t + 1) / tiles};
    lookahead.reach(t);
    present += co_await plan.stream_findings(session, plan.tiles[t], progress, sink);
  }
  co_return present;
}

Task<std::uint64_t> run(Session& session, const Plan& plan, const Sink& sink) {
  std::uint64_t count = 0;
  const Sink counting = [&](std::span<const Finding> found) {
    count += found.size();
    sink(found);
  };
  const std::uint64_t present = co_await stream_all(session, plan, counting);
  plan.series.require_values(present);
  co_return count;
}

}  // namespace sounder::change
