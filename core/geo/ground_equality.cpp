#include <cmath>

#include "core/data/units.h"
#include "core/geo/ground.h"
#include "core/geo/sphere.h"

namespace sounder {
namespace {

/// The share of a cell by which the same position may differ between files.
constexpr double kSameCell = 0.01;

/// Whether two axes have the same coordinates, in any units of length.
bool same_coordinates(const Axis& a, const Axis& b) {
  if (a.values.empty() && b.values.empty()) return true;
  const double scale_a = in_metres(a.units).value_or(1);
  const double scale_b = in_metres(b.units).value_or(1);
  const bool circle = is_longitude(a) && is_longitude(b);
  for (Index i = 0; i < a.size; ++i) {
    const double own = a.value(i) * scale_a;
    const double apart = own - b.value(i) * scale_b;
    const double step = a.size > 1 ? std::abs(a.value(i > 0 ? i - 1 : 1) * scale_a - own) : 0;
    const double allowed = kSameCell * step + 2e-7 * std::abs(own);
    if (std::abs(circle ? std::remainder(apart, 360) : apart) > allowed) return false;
  }
  return true;
}

bool same_placement(const MapPlacement* a, const MapPlacement* b) {
  return a != nullptr && b != nullptr && a->gives_positions && b->gives_positions &&
         a->crs == b->crs && a->transform == b->transform;
}

/// Cells that lack a position in either ground aren't compared, since models skip blocks of land.
bool same_positions(const Ground& a, const Ground& b) {
  constexpr double kRounding = 6e-7;  // of 360° in a float, in radians
  const bool floats =
      a.longitude()->precision() == Precision::f32 || b.longitude()->precision() == Precision::f32;
  for (const Box& block : split_box(a.plane().whole(), 1 << 18)) {
    const auto own = read_vectors(*a.longitude(), *a.latitude(), a.plane(), block);
    const auto other = read_vectors(*b.longitude(), *b.latitude(), b.plane(), block);
    for (std::size_t n = 0; n < own.size(); ++n) {
      const double before = n > 0 ? length(own[n] - own[n - 1]) : NAN;
      const double after = n + 1 < own.size() ? length(own[n] - own[n + 1]) : NAN;
      // The next cell of a mesh may lie anywhere.
      const double step = a.is_mesh() ? 0 : std::fmax(std::fmin(before, after), 0);
      if (length(own[n] - other[n]) > kSameCell * step + (floats ? kRounding : 1e-10)) return false;
    }
  }
  return true;
}

}  // namespace

bool Ground::same_as(const Ground& other) const {
  if (plane_.whole() != other.plane_.whole() || is_on_earth() != other.is_on_earth()) return false;
  if (plane_.rank() == 0 || key() == other.key()) return true;
  if (meridians() && other.meridians()) {
    return same_coordinates(*meridians(), *other.meridians()) &&
           same_coordinates(*parallels(), *other.parallels());
  }
  const auto same_axis = [&](std::size_t d) {
    return same_coordinates(*plane_.axes[d], *other.plane_.axes[d]);
  };
  if (!is_on_earth()) {
    return stagger()[0] == other.stagger()[0] && stagger()[1] == other.stagger()[1] &&
           same_axis(0) && same_axis(1);
  }
  if (same_placement(projection(), other.projection()) && same_axis(0) && same_axis(1)) return true;
  return same_positions(*this, other);
}

}  // namespace sounder
