#include "core/compute/arrays/reduction.h"

#include <algorithm>
#include <deque>

namespace sounder {

Digest Reduction::key() const {
  Digest key = Digest::of(values->key, cells.filter ? cells.filter->key : Digest(),
                          weight ? weight->key : Digest(), groups ? groups->key : Digest());
  for (const std::string& axis : axes) {
    const Range range = cells.box[cells.grid.position(axis).value()];
    key.add(axis, range.begin, range.count);
  }
  return key;
}

Grid Reduction::result() const {
  Grid grid;
  if (groups) grid.axes.push_back(groups->axis);
  for (const AxisPtr& axis : cells.grid.axes) {
    if (std::ranges::count(axes, axis->name) == 0) grid.axes.push_back(axis);
  }
  return grid;
}

std::size_t Reduction::first_merged() const {
  std::size_t first = groups ? 0 : cells.grid.rank();
  for (const std::string& axis : axes) first = std::min(first, cells.grid.position(axis).value());
  return first;
}

Cells Reduction::behind(const Box& box) const {
  Cells own{result(), box, cells.filter};
  if (groups) {
    own.grid.axes.erase(own.grid.axes.begin());
    own.box.erase(own.box.begin());
  }
  auto at = static_cast<Index>(first_merged());
  for (const std::string& axis : axes) {
    const std::size_t d = cells.grid.position(axis).value();
    own.grid.axes.insert(own.grid.axes.begin() + at, cells.grid.axes[d]);
    own.box.insert(own.box.begin() + at++, cells.box[d]);
  }
  return own;
}

bool Reduction::merges_last_axes() const {
  return !groups && first_merged() + axes.size() == cells.grid.rank();
}

bool Reduction::has_long_rows() const {
  constexpr Index kLongRow = 1 << 14;
  Index row = 1;
  for (std::size_t d = cells.grid.rank(); d-- > 0;) {
    const AxisPtr& axis = cells.grid.axes[d];
    const bool merges =
        std::ranges::count(axes, axis->name) > 0 && !(groups && axis == groups->time);
    if (!merges && axis->size > 1) break;
    row *= cells.box[d].count;
  }
  return row >= kLongRow;
}

Task<std::vector<Moments>> moments_of_rows(Session& session, Reduction reduction, Box box,
                                           bool keep, Interval progress) {
  struct Asked {
    Session::Pending pending;
    std::size_t result;
    Index cells;
  };
  constexpr std::size_t kMostAsked = 32;
  const std::vector<Box> results = split_box(box, 1);
  std::vector<Moments> moments(results.size());
  std::deque<Asked> asked;
  Index asked_cells = 0;
  // The extra iteration at the end awaits all outstanding requests.
  for (std::size_t n = 0; n <= results.size(); ++n) {
    std::vector<Cells> parts(1);
    if (n < results.size()) parts[0] = reduction.behind(results[n]);
    if (n < results.size() && reduction.groups) {
      Cells all = parts[0];
      parts.clear();
      for (const Range& steps : reduction.groups->stretches(all.box[0], results[n][0])) {
        all.box[0] = steps;
        parts.push_back(all);
      }
    }
    for (const Cells& part : parts) {
      // Each pass under way holds a block in memory.
      while (!asked.empty() && (n == results.size() || asked.size() == kMostAsked ||
                                asked_cells > session.part_cells(2 * sizeof(double)))) {
        const Asked first = asked.front();
        asked.pop_front();
        asked_cells -= first.cells;
        const Result result = co_await first.pending;
        moments[first.result].merge(result.moments);
      }
      if (n == results.size()) break;
      session.report(progress.low + progress.span() * static_cast<double>(n) /
                                        static_cast<double>(results.size()));
      const Request request = Request::moments(part, reduction.values, reduction.weight);
      asked.push_back(
          {keep ? session.ask(request) : session.ask_once(request), n, cell_count(part.box)});
      asked_cells += asked.back().cells;
    }
  }
  co_return moments;
}

double statistic_of(const Moments& moments, Statistic statistic) {
  switch (statistic) {
    case Statistic::min: return moments.min();
    case Statistic::max: return moments.max();
    case Statistic::sum: return moments.sum();
    case Statistic::mean: return moments.mean();
    case Statistic::deviation: return moments.deviation();
    default: return static_cast<double>(moments.count);
  }
}

}  // namespace sounder
