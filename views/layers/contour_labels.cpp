#include "views/layers/contour_labels.h"

#include <algorithm>

#include "core/geo/sphere.h"
#include "views/figure/typesetting.h"

namespace sounder {
namespace {

// In points.
constexpr double kLabelsAlongLine = 330;
constexpr double kBetweenEqualLabels = 90;
constexpr double kBetweenLabels = 17;
constexpr double kLabelSearchStep = 5;

double apart(Point a, Point b) {
  return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

class MeasuredLine {
 public:
  explicit MeasuredLine(Polyline points) : points_(std::move(points)), gone_{0} {
    for (std::size_t n = 1; n < points_.size(); ++n)
      gone_.push_back(gone_.back() + apart(points_[n - 1], points_[n]));
  }

  double length() const { return gone_.back(); }

  Point at(double gone) const {
    const std::size_t n = after(gone);
    const double step = gone_[n] - gone_[n - 1];
    const double share = step > 0 ? (gone - gone_[n - 1]) / step : 0;
    return {std::lerp(points_[n - 1].x, points_[n].x, share),
            std::lerp(points_[n - 1].y, points_[n].y, share)};
  }

  Polyline between(double from, double to) const {
    Polyline part{at(from)};
    for (std::size_t n = after(from); n < after(to); ++n) part.push_back(points_[n]);
    part.push_back(at(to));
    return part;
  }

 private:
  std::size_t after(double gone) const {
    return std::clamp<std::size_t>(std::ranges::upper_bound(gone_, gone) - gone_.begin(), 1,
                                   gone_.size() - 1);
  }

  Polyline points_;
  std::vector<double> gone_;
};

/// Where a label stands: from one end of its stretch of line to the other.
struct LabelSpot {
  Point from;
  Point to;
  const std::string* text;

  Point along(double share) const {
    return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
  }

  bool crowds(const LabelSpot& other) const {
    const double middles = apart(along(0.5), other.along(0.5));
    if (text == other.text && middles < kBetweenEqualLabels) return true;
    if (middles > kBetweenLabels + (apart(from, to) + apart(other.from, other.to)) / 2)
      return false;
    for (const double own : {0.0, 0.25, 0.5, 0.75, 1.0}) {
      for (const double theirs : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        if (apart(along(own), other.along(theirs)) < kBetweenLabels) return true;
      }
    }
    return false;
  }
};

/// The best place for a label's middle in a stretch of a line, if there is any.
std::optional<double> best_place(const MeasuredLine& line, Interval stretch,
                                 const std::string& text, double half,
                                 const std::vector<LabelSpot>& taken, const Rect& plot) {
  const MapWindow room = plot.box(-7);
  std::vector<std::pair<double, double>> candidates;
  const double first = std::max(stretch.low, half + 2);
  for (int n = 0; first + n * kLabelSearchStep < std::min(stretch.high, line.length() - half - 2);
       ++n) {
    const double gone = first + n * kLabelSearchStep;
    const LabelSpot spot{line.at(gone - half), line.at(gone + half), &text};
    const double bend = 1 - apart(spot.from, spot.to) / (2 * half);
    if (bend > 0.1 || !room.holds(spot.from) || !room.holds(spot.to)) continue;
    // The cost is least where the line is straight and horizontal, near the stretch's middle.
    const double tilt = std::abs(spot.to.y - spot.from.y) / (2 * half);
    const double off = std::abs(gone - middle_of(stretch)) / stretch.span();
    candidates.emplace_back(20 * bend + 0.5 * tilt + 1.5 * off, gone);
  }
  std::ranges::sort(candidates);
  for (const auto& [cost, gone] : candidates) {
    const LabelSpot spot{line.at(gone - half), line.at(gone + half), &text};
    if (std::ranges::none_of(taken, [&](const LabelSpot& own) { return spot.crowds(own); }))
      return gone;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Drawing::Label> label_contours(std::vector<LevelLines>& levels, const Rect& plot) {
  std::vector<std::pair<LevelLines*, MeasuredLine>> all;
  for (LevelLines& level : levels) {
    for (Polyline& line : std::exchange(level.lines, {})) all.emplace_back(&level, std::move(line));
  }
  std::ranges::stable_sort(all, std::greater(),
                           [](const auto& own) { return own.second.length(); });
  std::vector<LabelSpot> taken;
  for (const auto& [level, line] : all) {
    const double half = estimated_width(level->label, kContourLabelSize) / 2 + 2;
    const int count =
        line.length() < 5 * half + 20 ? 0 : 1 + static_cast<int>(line.length() / kLabelsAlongLine);
    double done = 0;
    for (int n = 0; n < count; ++n) {
      const Interval stretch{std::max(line.length() * n / count, done + half),
                             line.length() * (n + 1) / count};
      const std::optional<double> gone = best_place(line, stretch, level->label, half, taken, plot);
      if (!gone) continue;
      taken.push_back({line.at(*gone - half), line.at(*gone + half), &level->label});
      level->lines.push_back(line.between(done, *gone - half));
      done = *gone + half;
    }
    level->lines.push_back(line.between(done, line.length()));
  }
  std::vector<Drawing::Label> labels;
  for (const LabelSpot& spot : taken) {
    const double angle = std::atan2(spot.to.y - spot.from.y, spot.to.x - spot.from.x) / kDegree;
    labels.push_back(
        {spot.along(0.5), *spot.text, kLayerInk, kContourLabelSize, std::remainder(angle, 180)});
  }
  return labels;
}

}  // namespace sounder
