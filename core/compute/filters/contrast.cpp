#include "core/compute/filters/contrast.h"

#include <algorithm>
#include <utility>

#include "core/compute/arrays/array_field.h"
#include "core/compute/filters/filters.h"
#include "core/lang/arithmetic.h"

namespace sounder {
namespace {

constexpr int kBins = 4096;

/// Each value's position from 0 to kBins over the range. Counting and looking up both use this
/// expression, so they agree.
Expr bin_position(const Expr& values, const Interval& range) {
  const double per_unit = with_type(values->precision, [&]<class T>(T) -> double {
    return T(kBins) / (static_cast<T>(range.high) - static_cast<T>(range.low));
  });
  return least((values - range.low) * (std::isfinite(per_unit) ? per_unit : 0), constant(kBins));
}

Task<Expr> enhanced(Session& session, const Filtering& filtering, Cells plane) {
  const Expr& values = filtering.array.values;
  if (filtering.filter.kind == Filter::Kind::equalize) {
    const Distribution distribution = co_await distribution_of(session, plane, values);
    co_return distribution.equalized(values);
  }
  const double percent = filtering.numbers.empty() ? 0 : filtering.numbers[0];
  const Interval range = co_await percentile_range(session, plane, values, percent);
  // With no range left, all that lies above it is 1.
  const Expr above = values - range.low;
  co_return range.span() > 0 ? clamped(above / range.span(), 0, 1) : is_less(constant(0), above);
}

}  // namespace

Task<Interval> percentile_range(Session& session, Cells cells, Expr values, double percent) {
  Interval range;
  if (percent == 0) {
    const auto pending = session.ask(Request::moments(cells, values));
    const Result result = co_await pending;
    range = {result.moments.min(), result.moments.max()};
  } else {
    const Expr filter = std::exchange(cells.filter, nullptr);
    const Array array{only_where(filter, values), cells};
    range.low = co_await flat_quantile(session, array, percent / 100);
    range.high = co_await flat_quantile(session, array, 1 - percent / 100);
  }
  co_return range;
}

Expr Distribution::equalized(const Expr& values) const {
  return lookup(bin_position(values, range) / kBins, shares);
}

Interval Distribution::between(double low, double high) const {
  const auto edge = [&](auto bin) {
    return range.low + range.span() * static_cast<double>(bin - shares.begin()) / kBins;
  };
  return {edge(std::upper_bound(shares.begin(), shares.end() - 1, static_cast<float>(low))),
          edge(std::lower_bound(shares.begin(), shares.end() - 1, static_cast<float>(high)) + 1)};
}

double Distribution::value_at(double share) const {
  if (share <= 0 || share >= 1) return share <= 0 ? range.low : range.high;
  const auto bin = std::lower_bound(shares.begin(), shares.end(), share) - shares.begin();
  return range.low + range.span() * (static_cast<double>(bin) + 0.5) / kBins;
}

Request distribution_request(Cells cells, const Expr& values, const Interval& range) {
  return Request::bins(std::move(cells), bin_position(values, range), {{0, kBins}, kBins});
}

Task<Distribution> distribution_of(Session& session, Cells cells, Expr values) {
  const auto moments = session.ask(Request::moments(cells, values));
  const Interval range = range_of((co_await moments).moments);
  const auto histogram = session.ask(distribution_request(cells, values, range));
  const Result bins = co_await histogram;
  co_return *session.memo<Distribution>(
      Digest::of("distribution", bins.buffer->id()), kBins * sizeof(float), [&] {
        Distribution own{range};
        const auto total = static_cast<double>(std::max<std::uint64_t>(1, bins.moments.count));
        double below = 0;
        for (const std::uint64_t count : bins.buffer->to_vector<std::uint64_t>()) {
          below += static_cast<double>(count);
          own.shares.push_back(static_cast<float>(below / total));
        }
        return own;
      });
}

Task<BufferPtr> enhance_contrast(Session& session, Filtering filtering, Box box) {
  const std::array<Index, 3> size = filtering.size(box);
  const Grid& grid = filtering.array.cells.grid;
  const BufferPtr out =
      session.backend().allocate(element_of(filtering.precision()), cell_count(box));
  const kernel::Lines line = one_line(size[0] * size[1]);
  Index done = 0;
  for (const Box& plane : split_box(box, line.length)) {
    if (size[2] > 1) session.report(static_cast<double>(done) / static_cast<double>(out->size()));
    // Each plane is a separate job, so that its buffers are released before the next plane starts.
    const std::function<Task<Expr>(Session&)> job =
        [filtering, cells = Cells{grid, plane, nullptr}](Session& own) {
          return enhanced(own, filtering, cells);
        };
    const Digest key = Digest::of("contrast", filtering.filter.kind, filtering.array.values->key,
                                  filtering.numbers.empty() ? 0 : filtering.numbers[0],
                                  Cells{grid, plane, nullptr}.key());
    const auto expr = co_await session.share<Expr>(key, kBins * sizeof(float), job);
    const BufferPtr values = co_await values_of(session, *expr, grid, plane);
    with_type(filtering.precision(), [&]<class T>(T) {
      run(session, kernel::Shift<T>{data_of<T>(*values), line, data_of<T>(*out) + done, line},
          line);
    });
    done += line.length;
  }
  co_return out;
}

}  // namespace sounder
