#include "core/compute/pass.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace sounder {
namespace {

/// A power of two, whose multiples are floats up to twice as far as the range reaches.
double grain_of(const Interval& range) {
  int exponent = 0;
  std::frexp(std::max(std::abs(range.low), std::abs(range.high)), &exponent);
  return std::ldexp(1, exponent + 1 - std::numeric_limits<float>::digits);
}

/// Whether a float's digits are enough to find the nearest edge.
bool suits_floats(const BinAxis& axis) {
  const double grain = grain_of(axis.range);
  return axis.count <= 1 << 18 && grain > 1e-30 && grain < 1e30 &&
         axis.range.span() / axis.count >= 4 * grain;
}

/// The instruction whose values are binned. Floats keep the range's ends as floats, also where
/// the bins are so fine that they are counted in doubles.
int add_binned(ProgramBuilder& builder, const Expr& values, BinAxis& axis) {
  if (!values) return -1;
  if (values->precision == Precision::f32 && suits_floats(axis))
    return builder.add(values, Precision::f32);
  for (double* end : {&axis.range.low, &axis.range.high}) {
    if (values->precision == Precision::f32 && std::abs(*end) <= std::numeric_limits<float>::max())
      *end = static_cast<float>(*end);
  }
  return builder.add(values, Precision::f64);
}

}  // namespace

template <>
kernel::BinScale<double> bin_scale(const BinAxis& axis) {
  const auto [low, high] = axis.range;
  const double per_unit = axis.count / (high - low);
  return {low,
          high,
          std::isfinite(per_unit) ? per_unit : 0,
          axis.count,
          0,
          low,
          (high - low) / axis.count,
          0,
          0};
}

template <>
kernel::BinScale<float> bin_scale(const BinAxis& axis) {
  const kernel::BinScale<double> exact = bin_scale<double>(axis);
  // From the edge nearest to 0, where floats are finest.
  const double first = std::clamp<double>(std::round(-exact.low * exact.per_unit), 0, axis.count);
  const double origin = exact.low + first * exact.step;
  const double grain = grain_of(axis.range);
  const auto coarse = [&](double value) { return std::round(value / grain) * grain; };
  const auto single = [](double value) { return static_cast<float>(value); };
  return {single(exact.low),
          single(exact.high),
          single(exact.per_unit),
          axis.count,
          static_cast<int>(first),
          single(coarse(origin)),
          single(coarse(exact.step)),
          single(origin - coarse(origin)),
          single(exact.step - coarse(exact.step))};
}

Element Pass::element(const Sink& sink) const {
  if (sink.kind == Request::Kind::values) return element_of(precision(sink.x));
  return sink.weight < 0 ? Element::count : Element::f64;
}

Index Pass::buffer_size(const Sink& sink) const {
  if (sink.kind == Request::Kind::values) return cells;
  return sink.kind == Request::Kind::bins ? sink.bin_count() : 0;
}

Pass fuse(const std::vector<const Request*>& requests) {
  Pass pass;
  ProgramBuilder builder(pass.program);
  const Cells& cells = requests.front()->cells;
  pass.cells = cell_count(cells.box);
  if (cells.filter) {
    const bool is_condition = cells.filter->precision_rank == Node::PrecisionRank::condition;
    pass.filter = builder.add(is_condition ? cells.filter : operation(Op::is_true, {cells.filter}),
                              Precision::f32);
  }
  const auto add = [&](const Expr& expr) { return expr ? builder.add(expr, expr->precision) : -1; };
  for (const Request* request : requests) {
    Sink sink{.kind = request->kind, .x_bins = request->x_bins, .y_bins = request->y_bins};
    const bool bins = sink.kind == Request::Kind::bins;
    sink.x = bins ? add_binned(builder, request->x, sink.x_bins) : add(request->x);
    sink.y = add_binned(builder, request->y, sink.y_bins);
    if (request->weight) sink.weight = builder.add(request->weight, Precision::f64);
    pass.sinks.push_back(sink);
  }
  return pass;
}

}  // namespace sounder
