#include "core/change/composite.h"

#include <fmt/core.h>

#include "core/change/kernels.h"
#include "core/compute/boxes.h"
#include "core/compute/computed_field.h"
#include "core/lang/directions.h"

namespace sounder::change {
namespace {

/// The weighted means of each range of frames; or, without weights, their maxima.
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
    const std::string_view meaning = attribute(quantity->info().attributes, "standard_name");
    if (!meaning.empty()) info.attributes.push_back({"standard_name", std::string(meaning)});
  }
  const std::optional<Directions> compass = Directions::of(series.value);
  if (maximum || !compass) return composite_of(series.value);
  return published_field(info, compass->mean(load(composite_of(compass->sine(series.value))),
                                             load(composite_of(compass->cosine(series.value)))));
}

}  // namespace sounder::change
