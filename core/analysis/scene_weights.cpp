#include <fmt/core.h>

#include <numeric>

#include "core/analysis/scene.h"
#include "core/base/error.h"
#include "core/change/dates.h"
#include "core/geo/weights.h"
#include "core/io/time/time_axis.h"
#include "core/lang/arithmetic.h"
#include "core/lang/parser.h"

namespace sounder {
namespace {

/// A cell's area or volume, or why it has none.
struct CellSize {
  Expr size;
  std::string problem;
};

/// Working it out may read coordinates, which every frame of a drag would repeat.
CellSize cell_size(Session& session, bool volume, const Expr& of) {
  return *session.memo<CellSize>(Digest::of("cell size", volume, of->key), 0, [&]() -> CellSize {
    FieldInfo info = of->main_field ? of->main_field->info() : FieldInfo{"the expression"};
    info.grid = of->grid;
    try {
      Expr size;
      for (const FieldPtr& factor : volume ? volume_factors(info) : std::vector{cell_area(info)})
        size = size ? size * load(factor) : load(factor);
      return {size};
    } catch (const DataError& error) {
      return {nullptr, error.what()};
    }
  });
}

/// How long each step is: between its bounds, or its month if the steps are monthly means.
std::vector<double> step_lengths(const Axis& time, bool of_means) {
  std::vector<double> lengths;
  for (Index i = 0; i < time.size && !time.bounds.empty(); ++i)
    lengths.push_back(std::abs(time.edge(i + 1) - time.edge(i)));
  if (!lengths.empty() || !of_means) return lengths;
  const std::vector<Index> months = change::monthly_steps(time, {0, time.size});
  if (months.empty()) return {};
  const Calendar calendar = time_units(time.units, time.attributes)->calendar;
  for (const Index month : months) {
    const Index year = floor_divide(month, 12);
    lengths.push_back(days_in_month(year, static_cast<int>(month - 12 * year) + 1, calendar));
  }
  return lengths;
}

/// Each step's length over the longest's, if they are known and differ; else null.
Expr relative_durations(const AxisPtr& axis, bool of_means) {
  constexpr Index kMostSteps = 1 << 16;
  if (axis->role != Role::time || axis->size > kMostSteps) return nullptr;
  const std::vector<double> lengths = step_lengths(*axis, of_means);
  if (lengths.empty()) return nullptr;
  const double longest = std::ranges::max(lengths);
  std::vector<float> shares;
  for (const double length : lengths) shares.push_back(static_cast<float>(length / longest));
  const auto [least, most] = std::ranges::minmax(shares);
  if (!(most - least > 1e-6F) || !std::isfinite(most)) return nullptr;
  return lookup((load(index_field(axis)) + 0.5) / static_cast<double>(axis->size),
                std::move(shares));
}

/// The parts of a condition, joined by "and", that depend on that axis alone; or null.
Expr conditions_on(const Expr& filter, const Axis& axis) {
  if (!filter || !filter->grid.position(axis.name)) return nullptr;
  if (filter->grid.rank() == 1) return filter;
  if (filter->kind != Node::Kind::operation || filter->op != Op::logical_and) return nullptr;
  return both(conditions_on(filter->operands[0], axis), conditions_on(filter->operands[1], axis));
}

/// `size`, shared out among the steps of time, or the members of an ensemble, that `cells` has.
Task<Expr> averaged_over_steps(Session& session, Expr size, Cells cells, bool of_means) {
  const Grid own = size->grid;
  for (std::size_t d = 0; d < cells.grid.rank(); ++d) {
    const AxisPtr axis = cells.grid.axes[d];
    // Other axes along which the size varies are of space, as a cube's faces are.
    const bool repeats =
        axis->role == Role::time || (axis->role == Role::other && !own.position(axis->name));
    if (!repeats || cells.box[d].count < 2) continue;
    const Expr durations = relative_durations(axis, of_means);
    const Cells steps{{{axis}}, {cells.box[d]}, conditions_on(cells.filter, *axis)};
    auto total = static_cast<double>(cells.box[d].count);
    if (durations || steps.filter) {
      const auto pending =
          session.ask(durations ? Request::moments(steps, durations) : Request::count(steps));
      const Moments kept = (co_await pending).moments;
      total = durations ? kept.sum() : static_cast<double>(kept.count);
    }
    if (total > 0) size = size * ((durations ? durations : constant(1)) / total);
  }
  co_return size;
}

}  // namespace

std::string Scene::weighting(const std::string& text, const Expr& of) const {
  if (text != kTrueWeight || data().find(text)) return text;
  if (cell_size(*session_, true, of).size) return "volume";
  return cell_size(*session_, false, of).size ? "area" : "";
}

Task<Expr> Scene::weight(std::string text, Expr of) const {
  text = weighting(text, of);
  if (text.empty()) co_return nullptr;
  if (text == "area" || text == "volume") {
    const CellSize own = cell_size(*session_, text == "volume", of);
    if (own.size) {
      const Cells all = cells({of, own.size});
      const bool of_means =
          of->main_field &&
          attribute_value(of->main_field->info().attributes, "cell_methods").find("time: mean") !=
              std::string_view::npos;
      co_return co_await averaged_over_steps(*session_, own.size, all, of_means);
    }
    if (!data().find(text))
      throw DataError((data().paths.empty() ? "" : data().paths.front() + ": ") + own.problem);
  }
  const Expr weight = co_await field(text);
  Expr used = weight;
  if (join(weight->grid, of->grid)) used = where_present(weight, of);
  const Cells all = cells({used});
  const auto pending = session_->ask(Request::moments(all, used));
  const double least = (co_await pending).moments.min();
  if (least < 0) {
    throw UsageError(
        fmt::format("the weight {0} goes down to {1:.6g}, and weights can't be negative; use "
                    "abs({0}) or max({0}, 0)",
                    text, least));
  }
  co_return weight;
}

std::string weight_caption(const std::string& text, const Expr& weight) {
  if (text == "area") return "area (m²)";
  return text == "volume" ? "volume (m³)" : "sum of " + caption(weight, text);
}

}  // namespace sounder
