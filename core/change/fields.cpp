#include "core/change/fields.h"

#include <fmt/core.h>

#include "core/change/kernels.h"
#include "core/compute/boxes.h"
#include "core/compute/computed_field.h"
#include "core/lang/deferred.h"
#include "core/lang/directions.h"

namespace sounder::change {
namespace {

/// Values of a series that are held at once.
constexpr Index kPieceCells = Index{1} << 23;
/// A cell's slopes are kept in a thread's memory on the CPU, and its history in a GPU's shared one.
constexpr Index kMostTrendFrames = 4096;

/// `box` in pieces of which `frames` frames can be held.
std::vector<Box> pieces_of(const Session& session, const Box& box, Index frames) {
  const Index cells = std::min(kPieceCells, static_cast<Index>(session.room() / sizeof(double)));
  return split_box(box, std::max<Index>(1, cells / frames));
}

/// Without weights, of the maxima.
Task<BufferPtr> make_composite(Session& session, Series series, std::vector<Range> frames,
                               std::vector<double> weights, Box box) {
  Backend& backend = session.backend();
  const Expr value = co_await series.resolved(session);
  const std::size_t time = series.time().value();
  const auto out = backend.allocate(element_of(value->precision), cell_count(box));
  const BufferPtr table = backend.upload(Element::f64, std::ssize(weights), weights.data());
  Index done = 0;
  for (Index period = box[0].begin; period < box[0].end(); ++period) {
    const bool empty = frames[period].count == 0;
    const Range own = empty ? Range{0, 1} : frames[period];
    const double* own_weights =
        weights.empty() ? nullptr : static_cast<const double*>(table->data()) + own.begin;
    const Expr source = empty ? value + constant(NAN) : value;
    for (const Box& piece : pieces_of(session, without(box, 0), own.count)) {
      const Cells cells = frames_of(series.value->grid, time, own, piece);
      const BufferPtr values = co_await values_of(session, source, cells.grid, cells.box);
      backend.kernels<Kernels>().fold(*values, static_cast<int>(own.count), own_weights, *out,
                                      done);
      done += cell_count(piece);
    }
  }
  co_return out;
}

std::vector<double> trend_years(const Series& series) {
  const std::size_t time = series.require_time();
  const Range frames = series.cells().box[time];
  if (frames.count > kMostTrendFrames) {
    throw UsageError(fmt::format("a trend takes up to {} frames, and {} has {}; use a composite",
                                 kMostTrendFrames, series.name, frames.count));
  }
  return years_of(*series.value->grid.axes[time], frames);
}

/// The slopes, then the probabilities.
using Fit = std::array<BufferPtr, 2>;

Task<Fit> fit_box(Session& session, Series series, Box box) {
  Backend& backend = session.backend();
  auto& kernels = backend.kernels<Kernels>();
  const std::vector<double> years = trend_years(series);
  const Expr value = co_await series.resolved(session);
  const std::size_t time = series.time().value();
  const Range frames = series.cells().box[time];
  const Index total = cell_count(box);
  const BufferPtr dates = backend.upload(Element::f64, frames.count, years.data());
  const Fit fit{backend.allocate(Element::f64, total), backend.allocate(Element::f64, total)};
  // A cell costs something beyond its pairs.
  const Index at_once = 1 + kernels.trend_pairs() / (frames.count * frames.count / 2 + 64);
  Index done = 0;
  for (const Box& piece : pieces_of(session, box, frames.count)) {
    const Cells cells = frames_of(series.value->grid, time, frames, piece);
    const BufferPtr values = co_await values_of(session, value, cells.grid, cells.box);
    const TrendTile tile{static_cast<int>(frames.count), cell_count(piece),
                         static_cast<const double*>(dates->data()),
                         static_cast<double*>(fit[0]->data()) + done,
                         static_cast<double*>(fit[1]->data()) + done};
    for (Index first = 0; first < tile.cells; first += at_once) {
      session.report(static_cast<double>(done + first) / static_cast<double>(total));
      kernels.fit_trends(*values, tile, {first, std::min(at_once, tile.cells - first)});
      co_await session.pause();
    }
    done += tile.cells;
  }
  co_return fit;
}

Task<BufferPtr> trend_part(Session& session, Series series, Box box, int part) {
  const Digest key = box_key(Digest::of("trend", series.key()), box);
  const std::function<Task<Fit>(Session&)> job = [series, box](Session& own) {
    return fit_box(own, series, box);
  };
  const auto fit = co_await session.share<Fit>(key, 2 * sizeof(double) * cell_count(box), job);
  co_return fit->at(part);
}

}  // namespace

FieldPtr composite_field(const Series& series, std::string name, AxisPtr axis,
                         const Periods& periods, Preparation::Summary summary) {
  const bool maximum = summary == Preparation::Summary::maximum;
  FieldInfo info = series.describe(
      std::move(name),
      fmt::format("{} of {} in each {}", maximum ? "maximum" : "mean", series.name, axis->name),
      series.time());
  info.precision = series.value->precision;
  info.units = series.units();
  info.grid.axes.insert(info.grid.axes.begin(), axis);
  const std::vector<double> weights = maximum ? std::vector<double>() : periods.weights;
  const auto composite_of = [&](const Expr& value) {
    Series own = series;
    own.value = value;
    Digest identity = Digest::of("composite", own.key(), summary, coordinate_field(axis)->id());
    for (const Range& range : periods.frames) identity.add(range.begin, range.count);
    for (const double weight : weights) identity.add(weight);
    return computed_field(info, identity, {},
                          [own, frames = periods.frames, weights](Session& session, Box box) {
                            return make_composite(session, own, frames, weights, std::move(box));
                          });
  };
  if (const FieldPtr& quantity = series.value->quantity) {
    const std::string_view meaning = attribute_value(quantity->info().attributes, "standard_name");
    if (!meaning.empty()) info.attributes.push_back({"standard_name", std::string(meaning)});
  }
  const std::optional<Directions> compass = Directions::of(series.value);
  if (maximum || !compass) return composite_of(series.value);
  return published_field(info, compass->mean(load(composite_of(compass->sine(series.value))),
                                             load(composite_of(compass->cosine(series.value)))));
}

TrendFields trend_fields(const Series& series, std::string slope_name, std::string p_name) {
  const std::size_t time = series.time().value();
  Series fitted = series;
  if (const std::optional<Directions> compass = Directions::of(series.value)) {
    // As turns from each cell's mean direction, which don't jump at north.
    const Deferred mean{Deferred::Kind::statistic, series.value->grid.axes[time]->name,
                        Statistic::mean};
    fitted.value = compass->shortest(series.value - defer(mean, {series.value}));
  }
  const auto field = [&](int part, std::string name, const char* what, std::string units) {
    FieldInfo info = series.describe(std::move(name), what + series.name, time);
    info.precision = Precision::f64;
    info.units = std::move(units);
    return computed_field(std::move(info), Digest::of("trend", series.key(), part), {},
                          [fitted, part](Session& session, Box box) {
                            return trend_part(session, fitted, std::move(box), part);
                          });
  };
  const Axis& axis = *series.value->grid.axes[time];
  const std::string own = series.units();
  std::string per = counts_years(axis) ? "year" : axis.units;
  if (per.empty()) per = axis.values.empty() ? "frame" : axis.name;
  return {
      field(0, std::move(slope_name), "Theil–Sen slope of ", (own.empty() ? "1" : own) + "/" + per),
      field(1, std::move(p_name), "Mann–Kendall p of ", "")};
}

Task<std::vector<std::string>> check_trend(Session& session, Series series) {
  trend_years(series);
  const Expr value = co_await series.resolved(session);
  Cells cells = series.cells();
  std::uint64_t present = 0;
  for (const Box& piece : split_box(cells.box, kPieceCells)) {
    cells.box = piece;
    const auto pending = session.ask(Request::moments(cells, value));
    present = (co_await pending).moments.count;
    if (present > 0) break;
  }
  series.require_values(present);
  std::vector<std::string> notices;
  if (const Axis& axis = *cells.grid.axes[series.time().value()]; !counts_years(axis)) {
    notices.push_back(
        fmt::format("{0} has no dates, so slopes are per unit of {0}, not per year.", axis.name));
  }
  co_return notices;
}

}  // namespace sounder::change
