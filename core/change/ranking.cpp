#include "core/change/ranking.h"

#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>

#include "core/change/coverage.h"
#include "core/compute/computed_field.h"

namespace sounder::change {
namespace {

constexpr auto kLargerFirst = [](const Finding& a, const Finding& b) {
  return std::tuple(-std::abs(a.change), a.first, a.last) <
         std::tuple(-std::abs(b.change), b.first, b.last);
};

Digest key_of(const Series& series, const RegionRule& rule) {
  return Digest::of("regions", series.key(), rule.direction, rule.rate, rule.height, rule.width);
}

Digest key_of(const Series& series, const PathRule& rule) {
  return Digest::of("paths", series.key(), rule.along, rule.direction, rule.abrupt, rule.in_percent,
                    rule.sameness);
}

/// Picks the regions that don't overlap a better one. A large change is found again at every shift
/// of the largest box, so most regions are near duplicates.
Task<std::vector<std::uint32_t>> find_distinct(Session& session, const Ranking& found) {
  const Space& space = found.plan.space;
  const std::size_t y = space.spanned[1];
  std::vector<std::uint32_t> distinct;
  std::multimap<Index, Box> by_first_row;
  Index tallest = 0;
  Box cells;
  for (std::uint32_t row = 0; row < found.rows.size(); ++row) {
    if (row % (1 << 16) == 0) co_await session.pause();
    space.locate(found.rows[row], cells);
    --cells[space.spanned[0]].count;  // one change may start in the frame in which another ends
    const auto overlaps = [&](const auto& entry) {
      return std::equal(cells.begin(), cells.end(), entry.second.begin(),
                        [](Range a, Range b) { return a.begin < b.end() && b.begin < a.end(); });
    };
    if (std::any_of(by_first_row.lower_bound(cells[y].begin - tallest),
                    by_first_row.lower_bound(cells[y].end()), overlaps)) {
      continue;
    }
    by_first_row.emplace(cells[y].begin, cells);
    tallest = std::max(tallest, cells[y].count);
    distinct.push_back(row);
    if (distinct.size() == Ranking::kMostDistinct) break;
  }
  co_return distinct;
}

template <class Rule>
Task<Ranking> rank(Session& session, Series series, Rule rule) {
  Task<Plan> planning = make_plan(session, series, rule);
  Ranking found;
  found.plan = co_await planning;
  Largest largest(Ranking::kMostRows);
  std::optional<Coverage> coverage;
  if (found.plan.space.holds_regions()) coverage.emplace(found.plan.space);
  const Sink sink = [&](std::span<const Finding> findings) {
    largest.add(findings);
    if (coverage) coverage->add(findings);
  };
  found.count = co_await run(session, found.plan, sink);
  found.rows = std::move(largest).finish();
  if (coverage) {
    found.coverage = std::move(*coverage).finish(coverage_info(series, "coverage", true));
    found.distinct = co_await find_distinct(session, found);
  }
  co_return found;
}

template <class Rule>
Task<RankingPtr> shared_ranking(Session& session, const Series& series, const Rule& rule) {
  // The ranking's size isn't known yet, and a slider makes many rankings, so the cache counts each
  // at the largest size.
  return session.share<Ranking>(key_of(series, rule), Ranking::kMostRows * sizeof(Finding),
                                [series, rule](Session& own) { return rank(own, series, rule); });
}

BufferPtr load_box(Backend& backend, const Field& field, const Box& box) {
  const auto values = backend.allocate(Element::f32, cell_count(box));
  backend.load(field, box, *values, 0);
  return values;
}

Task<BufferPtr> cover_regions(Session& session, Series series, RegionRule rule, Box box) {
  const RankingPtr found = co_await ranking(session, series, rule);
  co_return load_box(session.backend(), *found->coverage, box);
}

Task<BufferPtr> cover_paths(Session& session, Series series, PathRule rule, Box box) {
  Scope within;
  for (std::size_t d = 0; d < box.size(); ++d) within[series.value->grid.axes[d]->name] = box[d];
  const Plan plan = co_await make_plan(session, series, rule, within);
  Coverage coverage(plan.space);
  const Interval unreported;
  for (const Box& tile : plan.tiles) {
    coverage.add((co_await plan.search(session, tile, unreported)).findings);
  }
  const FieldPtr counts = std::move(coverage).finish(coverage_info(series, "coverage", false));
  co_return load_box(session.backend(), *counts, box);
}

}  // namespace

void Largest::add(std::span<const Finding> findings) {
  std::copy_if(findings.begin(), findings.end(), std::back_inserter(kept_),
               [&](const Finding& own) { return std::abs(own.change) >= least_; });
  if (kept_.size() > most_ + most_ / 2) trim();
}

void Largest::trim() {
  if (kept_.size() <= most_) return;
  std::nth_element(kept_.begin(), kept_.begin() + static_cast<Index>(most_), kept_.end(),
                   kLargerFirst);
  least_ = std::abs(kept_[most_].change);
  kept_.resize(most_);
}

std::vector<Finding> Largest::finish() && {
  trim();
  kept_.shrink_to_fit();
  tbb::parallel_sort(kept_, kLargerFirst);
  return std::move(kept_);
}

Task<RankingPtr> ranking(Session& session, Series series, RegionRule rule) {
  return shared_ranking(session, series, rule);
}

Task<RankingPtr> ranking(Session& session, Series series, PathRule rule) {
  return shared_ranking(session, series, rule);
}

FieldPtr coverage_field(const Series& series, const RegionRule& rule, std::string name) {
  return computed_field(coverage_info(series, std::move(name), true), key_of(series, rule), {},
                        [series, rule](Session& session, Box box) {
                          return cover_regions(session, series, rule, std::move(box));
                        });
}

FieldPtr coverage_field(const Series& series, const PathRule& rule, std::string name) {
  return computed_field(coverage_info(series, std::move(name), false), key_of(series, rule),
                        {series.value->grid.axes[path_axis(series, rule)]->name},
                        [series, rule](Session& session, Box box) {
                          return cover_paths(session, series, rule, std::move(box));
                        });
}

}  // namespace sounder::change
