// No polygon is clipped here. By Green's theorem, the area of a polygon that lies in one column and
// south of the parallel z = s is the integral of max(s - z, 0) dλ along its sides within that
// column, where z is the sine of the latitude. That holds for a polygon round the north pole too,
// and southern ones are mirrored. The integrals along great circles are exact.

#include <algorithm>

#include "core/geo/regrid/overlaps.h"

namespace sounder {
namespace {

/// `atan2`, by its series for the small angles that nearly all cells have.
double angle_of(double sine, double cosine) {
  if (!(std::abs(sine) < 0.02 * cosine)) return std::atan2(sine, cosine);
  const double t = sine / cosine;
  const double s = t * t;
  return t * (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s / 9))));
}

/// The z part of the cross product, without the cancellation that neighbours would suffer.
double eastward(const Vector& a, const Vector& b) { return a.x * (b.y - a.y) - a.y * (b.x - a.x); }

/// The integrals of dλ and of (1 - z) dλ along an arc.
struct ArcIntegrals {
  double longitude;
  double to_pole;

  ArcIntegrals(const Vector& a, const Vector& b)
      : longitude(angle_of(eastward(a, b), a.x * b.x + a.y * b.y)),
        to_pole(2 * angle_of(eastward(a, b), 1 + a.z + b.z + dot(a, b))) {}

  /// The integral of (s - z) dλ.
  double up_to(double s) const { return to_pole - (1 - s) * longitude; }
};

/// Where an arc that rises from `low` to `high` meets the parallel z = s.
Vector at_parallel(const Vector& low, const Vector& high, double s) {
  const Vector chord = high - low;
  const Vector ahead = normalised(chord - dot(chord, low) * low);
  const double root = std::sqrt(std::max(ahead.z * ahead.z - (s - low.z) * (s + low.z), 0.0));
  // The tangent of half the angle from `low`.
  const double t = (s - low.z) / (std::abs(ahead.z) + root);
  if (!(t < length(chord) / length(high + low))) return high;
  return (1 / (1 + t * t)) * ((1 - t * t) * low + 2 * t * ahead);
}

/// The highest or lowest point of an arc, if that lies between its ends.
std::optional<Vector> apex_of(const Vector& a, const Vector& b) {
  const double cosine = dot(a, b);
  const double leaving = b.z - cosine * a.z;
  const double returning = a.z - cosine * b.z;
  if (!(leaving * returning > 1e-30)) return std::nullopt;
  return normalised(std::abs(returning) * a + std::abs(leaving) * b);
}

std::vector<AxisCell> columns_once(const Ground& ground) {
  std::vector<AxisCell> cells = longitude_cells(*ground.meridians());
  drop_repeats(cells);
  if (cells.size() > 1) close_seam(cells);
  return cells;
}

std::vector<AxisCell> rows_by_sine(const Ground& ground, double sign) {
  std::vector<AxisCell> cells = latitude_cells(*ground.parallels());
  for (AxisCell& cell : cells) {
    const double a = sign * std::sin(cell.low * kDegree);
    const double b = sign * std::sin(cell.high * kDegree);
    cell = {std::min(a, b), std::max(a, b), cell.index};
  }
  if (sign < 0) std::ranges::reverse(cells);
  return cells;
}

double west_of(const std::vector<AxisCell>& columns) {
  return columns.empty() ? 0 : columns.front().low;
}

}  // namespace

/// Works on one polygon after another.
class LatticeOverlaps::Cutter {
 public:
  explicit Cutter(const LatticeOverlaps& lattice)
      : lattice_(lattice), count_(lattice.columns_.size()) {}

  void cut(std::span<const Vector> corners, const double* longitudes, SparseWeights& weights) {
    double height = 0;
    for (const Vector& corner : corners) height += corner.z;
    rows_ = height < 0 ? &lattice_.mirrored_rows_ : &lattice_.rows_;
    ring_.assign(corners.begin(), corners.end());
    ring_.push_back(corners[0]);
    for (Vector& corner : ring_) corner.z = height < 0 ? -corner.z : corner.z;
    find_columns(longitudes);
    find_rows();
    const double area = signed_area();
    if (area == 0) return;
    if (columns_.count == 1 && bands_.count == 1)
      return add(columns_.begin, bands_.begin, std::abs(area), std::abs(area), weights);
    south_.assign(columns_.count * bands_.count, 0);
    for (std::size_t n = 0; n + 1 < ring_.size(); ++n) add_side(n);
    for (Index c = 0; c < columns_.count; ++c) {
      const double* own = &south_[c * bands_.count];
      for (Index r = 0; r < bands_.count; ++r) {
        const double overlap = own[r] - (r > 0 ? own[r - 1] : 0);
        add(columns_.begin + c, bands_.begin + r, area < 0 ? -overlap : overlap, std::abs(area),
            weights);
      }
    }
  }

 private:
  /// Columns are counted on round the globe, so that a side never jumps at the seam.
  Index wrapped(Index column) const {
    return column >= 0 && column < count_ ? column : (column % count_ + count_) % count_;
  }

  void find_columns(const double* longitudes) {
    const double west = lattice_.columns_.edges[0];
    column_of_.clear();
    double before = 0;
    Index turns = 0;
    for (std::size_t n = 0; n < ring_.size(); ++n) {
      double at = longitudes[n + 1 < ring_.size() ? n : 0];
      while (at < west) at += 360;
      while (at >= west + 360) at -= 360;
      if (n > 0) turns += at - before < -180 ? 1 : at - before > 180 ? -1 : 0;
      before = at;
      last_column_ = lattice_.columns_.find(at, last_column_);
      column_of_.push_back(last_column_ + turns * count_);
    }
    const auto [first, last] = std::ranges::minmax(column_of_);
    columns_ = {first, std::min(last + 1 - first, count_)};
    holds_pole_ = turns != 0;
  }

  void find_rows() {
    double low = 1;
    double high = holds_pole_ ? 1 : -1;
    for (std::size_t n = 0; n + 1 < ring_.size(); ++n) {
      const double apex = apex_of(ring_[n], ring_[n + 1]).value_or(ring_[n]).z;
      low = std::min({low, ring_[n].z, apex});
      high = std::max({high, ring_[n].z, apex});
    }
    bands_.begin = rows_->find(low, bands_.begin);
    bands_.count = rows_->find(high, bands_.begin) + 1 - bands_.begin;
  }

  double signed_area() const {
    double sum = 0;
    const Vector& a = ring_[0];
    for (std::size_t n = 2; n + 1 < ring_.size(); ++n) {
      const Vector& b = ring_[n - 1];
      const Vector& c = ring_[n];
      sum += 2 * angle_of(dot(a, cross(b - a, c - a)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return sum;
  }

  void add_side(std::size_t n) {
    const Vector& a = ring_[n];
    const Vector& b = ring_[n + 1];
    const Index step = column_of_[n + 1] > column_of_[n] ? 1 : -1;
    Vector from = a;
    for (Index column = column_of_[n]; column != column_of_[n + 1]; column += step) {
      const Vector& normal = lattice_.normals_[wrapped(step > 0 ? column + 1 : column)];
      const double share = dot(normal, a) / dot(normal, a - b);
      const Vector to = share >= 1 ? b : share > 0 ? normalised(a + share * (b - a)) : from;
      add_arc(from, to, column);
      from = to;
    }
    add_arc(from, b, column_of_[n + 1]);
  }

  void add_arc(const Vector& a, const Vector& b, Index column) {
    double* south = &south_[wrapped(column - columns_.begin) * bands_.count];
    const std::optional<Vector> apex = bands_.count > 1 ? apex_of(a, b) : std::nullopt;
    if (apex) add_slope(a, *apex, south);
    add_slope(apex.value_or(a), b, south);
  }

  /// For an arc that only rises or only falls.
  void add_slope(const Vector& a, const Vector& b, double* south) const {
    const bool rises = a.z <= b.z;
    const Vector& low = rises ? a : b;
    const Vector& high = rises ? b : a;
    const ArcIntegrals whole(low, high);
    for (Index r = 0; r < bands_.count; ++r) {
      const double s = rows_->edges[bands_.begin + r + 1];
      const bool below = s >= high.z || r == bands_.count - 1;
      if (!below && s <= low.z) continue;
      const double part = (below ? whole : ArcIntegrals(low, at_parallel(low, high, s))).up_to(s);
      south[r] += rises ? part : -part;
    }
  }

  void add(Index column, Index row, double overlap, double polygon, SparseWeights& weights) const {
    const Bands& columns = lattice_.columns_;
    column = wrapped(column);
    if (!(overlap > 0) || columns.indices[column] < 0 || rows_->indices[row] < 0) return;
    const double cell = (columns.edges[column + 1] - columns.edges[column]) * kDegree *
                        (rows_->edges[row + 1] - rows_->edges[row]);
    if (is_sliver(overlap, std::min(cell, polygon), lattice_.rounding_)) return;
    weights.add(rows_->indices[row] * nx_ + columns.indices[column], overlap);
  }

  const LatticeOverlaps& lattice_;
  Index count_;
  Index nx_ = lattice_.ground_.nx();
  Index last_column_ = 0;

  // The members below describe the polygon that is being cut.
  const Bands* rows_ = nullptr;
  /// The polygon's corners, and the first again.
  std::vector<Vector> ring_;
  std::vector<Index> column_of_;
  bool holds_pole_ = false;
  Range columns_;
  Range bands_;
  /// For each of `columns_`, the polygon's area south of each band's northern edge.
  std::vector<double> south_;
};

LatticeOverlaps::Bands::Bands(const std::vector<AxisCell>& cells, double low, double high)
    : edges{low} {
  const auto extend = [&](double edge, Index index) {
    if (std::min(edge, high) <= edges.back()) return;
    edges.push_back(std::min(edge, high));
    indices.push_back(index);
  };
  for (const AxisCell& cell : cells) {
    extend(cell.low, -1);
    extend(cell.high, cell.index);
  }
  extend(high, -1);
}

Index LatticeOverlaps::Bands::find(double at, Index hint) const {
  for (Index band = std::max<Index>(hint - 1, 0); band <= hint + 1 && band < size(); ++band) {
    if (at >= edges[band] && at < edges[band + 1]) return band;
  }
  return std::clamp<Index>(std::ranges::upper_bound(edges, at) - edges.begin() - 1, 0, size() - 1);
}

LatticeOverlaps::LatticeOverlaps(const Ground& ground, double rounding)
    : ground_(ground),
      rounding_(rounding),
      columns_(columns_once(ground), west_of(columns_once(ground)),
               west_of(columns_once(ground)) + 360),
      rows_(rows_by_sine(ground, 1), -1, 1),
      mirrored_rows_(rows_by_sine(ground, -1), -1, 1) {
  for (const double edge : columns_.edges)
    normals_.push_back({-std::sin(edge * kDegree), std::cos(edge * kDegree), 0});
}

SparseWeights LatticeOverlaps::of(const Polygons& polygons) const {
  SparseWeights weights;
  Cutter cutter(*this);
  for (Index n = 0; n < polygons.size(); ++n) {
    const std::span<const Vector> corners = polygons.of_cell(n);
    if (!corners[0].is_missing())
      cutter.cut(corners, &polygons.longitudes[n * polygons.sides], weights);
    weights.end_target();
  }
  return weights;
}

std::vector<Index> LatticeOverlaps::originals() const {
  std::vector<Index> cells(ground_.nx() * ground_.ny(), -1);
  for (const AxisCell& column : longitude_cells(*ground_.meridians())) {
    const double middle = wrap_longitude((column.low + column.high) / 2, columns_.edges[0]);
    const Index original = columns_.indices[columns_.find(middle, 0)];
    for (Index j = 0; j < ground_.ny() && original >= 0; ++j)
      cells[j * ground_.nx() + column.index] = j * ground_.nx() + original;
  }
  return cells;
}

}  // namespace sounder
