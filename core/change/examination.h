#pragma once

#include "core/change/memory_math.h"

namespace sounder::change {

/// The planes of results. Until the conclusion, a trend's `low` and `high` hold a SlopeError.
enum class TrendPlane : std::uint8_t { slope, p, low, high, centre, count };
enum class BreakPlane : std::uint8_t { year, change, p, count };

/// What both back ends do with each cell of a tile, whose values lie as [frame][cell].
struct Examination {
  /// A trend is examined twice, as `trend` and as `conclusion`. The slopes are fitted in between.
  enum class Kind : std::uint8_t { trend, conclusion, largest_break };

  Kind kind;
  Frames frames;
  /// Of each frame, as decimal years.
  const double* dates;
  std::int64_t cells;
  /// For a trend with seasons: receives the values with the seasons subtracted, in the values' type
  /// and order.
  void* adjusted;
  /// The planes of both outputs lie `pitch` apart. `fit` has a plane for each frame, and receives
  /// the fitted history; it may be null.
  double* planes;
  double* fit;
  std::int64_t pitch;

  /// `room` holds a double for each frame, `stride` apart.
  template <class T>
  SOUNDER_SHARED void operator()(const T* values, std::int64_t cell, double* room,
                                 std::int64_t stride) const {
    if (kind == Kind::conclusion) return conclude(cell);
    const History history{frames, room, stride};
    for (int i = 0; i < frames.count; ++i)
      room[i * stride] = kernel::finite_or_missing(values[i * cells + cell]);
    const Cleaned cleaned = clean(history, sizeof(T) == sizeof(float) ? 2e-7 : 1e-13);
    if (kind == Kind::largest_break) return find_break(history, cleaned, cell);
    for (int i = 0; adjusted != nullptr && i < frames.count; ++i) {
      static_cast<T*>(adjusted)[i * cells + cell] =
          static_cast<T>(values[i * cells + cell] - cleaned.seasons.at(frames, i));
    }
    SlopeError error{kernel::missing<double>(), 1};
    if (cleaned.can_be_tested) error = trend_error(history, cleaned);
    result(TrendPlane::low, cell) = error.scale;
    result(TrendPlane::high, cell) = error.freedom;
    result(TrendPlane::centre, cell) = cleaned.line.centre;
    for (int i = 0; fit != nullptr && i < frames.count; ++i)
      fit[i * pitch + cell] = cleaned.line.level + cleaned.seasons.at(frames, i);
  }

  template <class Plane>
  SOUNDER_SHARED double& result(Plane plane, std::int64_t cell) const {
    return planes[static_cast<int>(plane) * pitch + cell];
  }

  SOUNDER_SHARED void conclude(std::int64_t cell) const {
    const double slope = result(TrendPlane::slope, cell);
    const SlopeError error{result(TrendPlane::low, cell), result(TrendPlane::high, cell)};
    result(TrendPlane::p, cell) = kernel::present(error.scale) ? error.p(slope) : error.scale;
    result(TrendPlane::low, cell) = slope - error.margin();
    result(TrendPlane::high, cell) = slope + error.margin();
    for (int i = 0; fit != nullptr && i < frames.count; ++i)
      fit[i * pitch + cell] += slope * (frames.years[i] - result(TrendPlane::centre, cell));
  }

  SOUNDER_SHARED void find_break(const History& history, const Cleaned& cleaned,
                                 std::int64_t cell) const {
    constexpr int kLeastFreedom = 6;
    const auto none = kernel::missing<double>();
    Break found{0, none, none, {none, none}};
    double date = none;
    if (cleaned.can_be_tested && !cleaned.is_exact && cleaned.freedom() >= kLeastFreedom) {
      found = largest_break(history, cleaned);
      int before = found.frame - 1;
      while (before > 0 && !history.has(before)) --before;
      if (before >= 0) date = (dates[before] + dates[found.frame]) / 2;
    }
    result(BreakPlane::year, cell) = date;
    result(BreakPlane::change, cell) = frames.years[1] > 0 ? found.size : -found.size;
    result(BreakPlane::p, cell) = found.p;
    for (int i = 0; fit != nullptr && i < frames.count; ++i) {
      fit[i * pitch + cell] = cleaned.line.at(frames.years[i]) + cleaned.seasons.at(frames, i) +
                              found.line.one +
                              found.line.time * (frames.years[i] - cleaned.line.centre) +
                              (i >= found.frame ? found.size : 0);
    }
  }
};

}  // namespace sounder::change
