#include "core/change/trends.h"

#include <fmt/core.h>

#include <numbers>

#include "core/change/dates.h"
#include "core/change/definition.h"
#include "core/change/kernels.h"
#include "core/compute/boxes.h"
#include "core/compute/computed_field.h"
#include "core/io/time/steps.h"
#include "core/lang/arithmetic.h"
#include "core/lang/deferred.h"
#include "core/lang/directions.h"
#include "core/lang/node.h"

namespace sounder::change {
namespace {

/// A cell's slopes are kept in a thread's memory on the CPU, and its history in a GPU's shared one.
constexpr Index kMostTrendFrames = 4096;

enum class Model { plain_trend, trend, largest_break };

/// The host's side of `Frames`.
struct Timing {
  explicit Timing(const Series& series) {
    const std::size_t time = series.require_time();
    const Range frames = series.cells().box[time];
    if (frames.count > kMostTrendFrames) {
      throw UsageError(
          fmt::format("trends and breaks take up to {} frames, and {} has {}; use a composite",
                      kMostTrendFrames, series.name, frames.count));
    }
    const Axis& axis = *series.value->grid.axes[time];
    years = years_of(axis, frames);
    dates = decimal_years(axis, frames);
    step = usual_interval(years);
    is_within_years = counts_years(axis) && step < kLongestSeason;
    if (!is_within_years || std::abs(years.back()) + step < 1.98) return;
    for (const double date : dates) {
      for (int harmonic = 1; harmonic <= kWaves / 2; ++harmonic) {
        const double angle = 2 * std::numbers::pi * harmonic * (date - std::floor(date));
        waves.insert(waves.end(), {std::cos(angle), std::sin(angle)});
      }
    }
  }

  std::vector<double> years;
  std::vector<double> dates;
  double step;
  bool is_within_years;
  /// None for a series of under two years, whose seasons can't be told from a trend.
  std::vector<double> waves;
};

Index plane_count(Model model) {
  return model == Model::largest_break ? static_cast<Index>(BreakPlane::count)
                                       : static_cast<Index>(TrendPlane::count);
}

/// For a box on the other axes: the model's planes, and then if `with_fit` one for each frame.
Task<BufferPtr> fit_box(Session& session, Series series, Model model, Box box, bool with_fit) {
  using Kind = Examination::Kind;
  Backend& backend = session.backend();
  auto& kernels = backend.kernels<Kernels>();
  const Timing timing(series);
  const Expr value = co_await series.resolved(session);
  const std::size_t time = series.time().value();
  const Range range = series.cells().box[time];
  const auto upload = [&](const std::vector<double>& own) {
    return own.empty() ? nullptr : backend.upload(Element::f64, std::ssize(own), own.data());
  };
  const std::array tables{upload(timing.years), upload(timing.dates), upload(timing.waves)};
  const Frames frames{static_cast<int>(range.count), data_of<double>(tables[0]), timing.step,
                      data_of<double>(tables[2])};
  const Index total = cell_count(box);
  const Index planes = plane_count(model);
  const BufferPtr out =
      backend.allocate(Element::f64, total * (planes + (with_fit ? range.count : 0)));
  const Index at_once = kernels.trend_cells(range.count);
  Index done = 0;
  // A GPU has a double for each value to work in, besides those without their seasons.
  for (const Box& piece : pieces_of(session, box, 2 * range.count)) {
    const Cells cells = frames_of(series.value->grid, time, range, piece);
    const BufferPtr values = co_await values_of(session, value, cells.grid, cells.box);
    BufferPtr adjusted;
    if (model == Model::trend && frames.waves != nullptr)
      adjusted = backend.allocate(values->element(), values->size());
    double* first_plane = data_of<double>(out) + done;
    const TrendTile tile{frames.count, cell_count(piece), frames.years, first_plane,
                         first_plane + total};
    const auto examine = [&](Kind kind, Range part) {
      kernels.examine(
          *values,
          {kind, frames, data_of<double>(tables[1]), tile.cells, data_of<char>(adjusted),
           first_plane, with_fit ? first_plane + planes * total : nullptr, total},
          part);
    };
    for (Index first = 0; first < tile.cells; first += at_once) {
      session.report(static_cast<double>(done + first) / static_cast<double>(total));
      const Range part{first, std::min(at_once, tile.cells - first)};
      if (model == Model::largest_break) examine(Kind::largest_break, part);
      if (model == Model::trend) examine(Kind::trend, part);
      if (model != Model::largest_break)
        kernels.fit_trends(adjusted ? *adjusted : *values, tile, part);
      if (model == Model::trend) examine(Kind::conclusion, part);
      co_await session.pause();
    }
    done += tile.cells;
  }
  co_return out;
}

/// Makes the fields of one model.
class Fitter {
 public:
  Fitter(const Series& series, Model model)
      : series_(series), fitted_(series), model_(model), time_(series.time().value()) {
    const std::optional<Directions> compass = Directions::of(series.value);
    if (!compass) return;
    // Directions are fitted as angles from each cell's mean direction, which don't jump at north.
    const Deferred mean{Deferred::Kind::statistic, axis()->name, Statistic::mean};
    middle_ = defer(mean, {series.value});
    fitted_.value = compass->shortest(series.value - middle_);
  }

  const AxisPtr& axis() const { return series_.value->grid.axes[time_]; }

  FieldInfo describe(Product product, const std::string& what, std::string units) const {
    FieldInfo info = series_.describe(name_of(product), what + series_.name, time_);
    info.precision = Precision::f64;
    info.units = std::move(units);
    return info;
  }

  template <class Plane>
  FieldPtr plane(Plane plane, FieldInfo info) const {
    return published_field(std::move(info),
                           load(pinned_field(stack(false), 0, static_cast<Index>(plane))));
  }

  FieldPtr fit(Product product) const {
    FieldInfo info = describe(product, "fit to ", series_.units());
    info.grid.axes.insert(info.grid.axes.begin(), axis());
    const FieldPtr planes = stack(true);
    const Index offset = plane_count(model_) - series_.cells().box[time_].begin;
    FieldPtr own =
        computed_field(info, Digest::of("fit", planes->id()), {},
                       [planes, offset, first = plane_count(model_)](Session& session, Box box) {
                         const Index last = planes->grid().axes[0]->size;
                         box[0].begin += offset;
                         if (box[0].begin < first || box[0].end() > last)
                           throw UsageError("the fit covers only the frames that are kept");
                         return values_of(session, load(planes), planes->grid(), box);
                       });
    return middle_ ? published_field(info, load(own) + middle_) : own;
  }

 private:
  /// The planes of `fit_box`.
  FieldPtr stack(bool with_fit) const {
    FieldInfo info = series_.describe("fit", "", time_);
    info.precision = Precision::f64;
    const Index frames = with_fit ? series_.cells().box[time_].count : 0;
    info.grid.axes.insert(info.grid.axes.begin(),
                          std::make_shared<Axis>(Axis{"fit_plane", plane_count(model_) + frames}));
    return computed_field(std::move(info), Digest::of("fit", series_.key(), model_, with_fit),
                          {"fit_plane"},
                          [series = fitted_, model = model_, with_fit](Session& session, Box box) {
                            return fit_box(session, series, model, without(box, 0), with_fit);
                          });
  }

  Series series_;
  Series fitted_;
  Expr middle_;
  Model model_;
  std::size_t time_;
};

/// The largest p that is at most 5% of the share of the cells that have it or less. Starting from
/// 5%, each count gives a lower bound to count at, until they agree.
Task<double> discovery_threshold(Session& session, FieldPtr field, Scope cuts) {
  constexpr double kRate = 0.05;
  const Expr p = load(field);
  const auto all = session.ask(Request::moments(cells_of({p}, cuts), p));
  const auto tested = static_cast<double>((co_await all).moments.count);
  for (double threshold = kRate;;) {
    const Expr passes = operation(Op::less_equal, {p, constant(threshold)});
    const auto some = session.ask(Request::count(cells_of({p}, cuts, passes)));
    const double next = kRate * (static_cast<double>((co_await some).moments.count) / tested);
    if (!(next < threshold)) co_return threshold;
    threshold = next;
  }
}

Task<BufferPtr> discoveries(Session& session, FieldPtr p, Scope cuts, Digest key, Box box) {
  const std::function<Task<double>(Session&)> job = [p, cuts](Session& own) {
    return discovery_threshold(own, p, cuts);
  };
  const auto threshold = co_await session.share_briefly<double>(key, sizeof(double), job);
  const Expr passes = operation(Op::less_equal, {load(p), constant(*threshold)});
  co_return co_await values_of(session, retyped(passes, Precision::f32, Node::PrecisionRank::value),
                               p->grid(), box);
}

}  // namespace

TrendFields trend_fields(const Series& series, TrendTest test) {
  const bool is_plain = test == TrendTest::mann_kendall;
  const Fitter fitter(series, is_plain ? Model::plain_trend : Model::trend);
  const Axis& axis = *fitter.axis();
  std::string per = counts_years(axis) ? "year" : axis.units;
  if (per.empty()) per = axis.values.empty() ? "frame" : axis.name;
  const std::string units = (series.units().empty() ? "1" : series.units()) + "/" + per;
  TrendFields fields{
      fitter.plane(TrendPlane::slope,
                   fitter.describe(Product::slope, "Theil–Sen slope of ", units)),
      fitter.plane(
          TrendPlane::p,
          fitter.describe(Product::p, is_plain ? "Mann–Kendall p of " : "p of the trend in ", ""))};
  FieldInfo info = fitter.describe(
      Product::discovered, "significant at a false discovery rate of 5%: the trend in ", "");
  info.precision = Precision::f32;
  const Digest key = Digest::of("discovered", series.key(), test);
  fields.discovered = computed_field(
      std::move(info), key, {}, [p = fields.p, cuts = series.cuts, key](Session& own, Box box) {
        return discoveries(own, p, cuts, key, std::move(box));
      });
  if (is_plain) return fields;
  fields.low = fitter.plane(
      TrendPlane::low, fitter.describe(Product::low, "lower 95% limit of the slope of ", units));
  fields.high = fitter.plane(
      TrendPlane::high, fitter.describe(Product::high, "upper 95% limit of the slope of ", units));
  fields.fit = fitter.fit(Product::trend_fit);
  return fields;
}

BreakFields break_fields(const Series& series) {
  const Fitter fitter(series, Model::largest_break);
  const std::string units = counts_years(*fitter.axis()) ? "" : fitter.axis()->units;
  return {fitter.plane(BreakPlane::year, fitter.describe(Product::break_year,
                                                         "date of the largest break in ", units)),
          fitter.plane(BreakPlane::change,
                       fitter.describe(Product::break_change, "largest break in ", series.units())),
          fitter.plane(BreakPlane::p,
                       fitter.describe(Product::break_p, "p of the largest break in ", "")),
          fitter.fit(Product::break_fit)};
}

Task<std::vector<std::string>> check_trend(Session& session, Series series, TrendTest test) {
  const Timing timing(series);
  const Expr value = co_await series.resolved(session);
  Cells cells = series.cells();
  std::uint64_t present = 0;
  for (const Box& piece : pieces_of(session, cells.box, 1)) {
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
  if (test == TrendTest::adjusted && timing.is_within_years && timing.waves.empty()) {
    notices.emplace_back("The series is shorter than two years, so its seasons count as change.");
  }
  co_return notices;
}

}  // namespace sounder::change
