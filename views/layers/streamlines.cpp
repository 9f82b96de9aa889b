#include "views/layers/flow.h"
#include "views/layers/ink.h"

namespace sounder {
namespace {

// In points.
constexpr double kStreamlineSpacing = 13;
constexpr double kFlowLattice = 4;
constexpr double kStreamStep = 1.5;
/// Lines have one of so many widths, of which the key shows the fourth.
constexpr int kStreamWidths = 6;

double stream_width(int rank) { return 0.4 + 0.3 * rank; }

/// Follows a flow across the plot, with points counted from its top left corner. A line ends where
/// it comes into a square that another has been in.
class StreamTracer {
 public:
  StreamTracer(const ScreenFlow& flow, const Rect& plot, double spacing)
      : flow_(flow),
        plot_(plot),
        square_(0.7 * spacing),
        columns_(1 + static_cast<Index>(plot.width / square_)),
        taken_(columns_ * (1 + static_cast<Index>(plot.height / square_))) {}

  /// The interpolated flow at a point; NaN if one of the lattice cells round it has no flow.
  Point flow_at(Point at) const {
    const auto [width, height] = flow_.size;
    const double x = std::clamp(at.x / plot_.width * width - 0.5, 0.0, width - 1.0);
    const double y = std::clamp(at.y / plot_.height * height - 0.5, 0.0, height - 1.0);
    const int i = std::min(static_cast<int>(x), width - 2);
    const int j = std::min(static_cast<int>(y), height - 2);
    const Point* first = &flow_.vectors[Index{j} * width + i];
    const auto mixed = [&](double Point::*part) {
      return std::lerp(std::lerp(first[0].*part, first[1].*part, x - i),
                       std::lerp(first[width].*part, first[width + 1].*part, x - i), y - j);
    };
    return {mixed(&Point::x), mixed(&Point::y)};
  }

  /// The streamline up- and downstream from `seed`; empty if it has fewer points than `fewest`.
  Polyline trace(Point seed, std::size_t fewest) {
    std::vector<Index> squares{square_at(seed)};
    if (taken_[squares[0]]) return {};
    taken_[squares[0]] = true;
    Polyline line = follow(seed, -kStreamStep, squares);
    std::ranges::reverse(line);
    const Polyline onward = follow(seed, kStreamStep, squares);
    line.insert(line.end(), onward.begin() + 1, onward.end());
    if (line.size() >= fewest) return line;
    for (const Index square : squares) taken_[square] = false;
    return {};
  }

 private:
  Index square_at(Point at) const {
    return static_cast<Index>(at.y / square_) * columns_ + static_cast<Index>(at.x / square_);
  }

  Polyline follow(Point at, double step, std::vector<Index>& squares) {
    const auto stepped = [&](Point way, double length) {
      const double scale = length / std::hypot(way.x, way.y);
      return Point{at.x + scale * way.x, at.y + scale * way.y};
    };
    const MapWindow room{0, plot_.width, 0, plot_.height};
    Polyline line{at};
    // The steps within one square are limited, since at a sink the line would circle there for
    // ever.
    for (int stayed = 0; stayed * kStreamStep < 2 * square_; ++stayed) {
      const Point halfway = stepped(flow_at(at), step / 2);
      const Point next = room.holds(halfway) ? stepped(flow_at(halfway), step) : halfway;
      if (!room.holds(next)) break;
      if (const Index square = square_at(next); square != square_at(at)) {
        if (taken_[square]) break;
        taken_[squares.emplace_back(square)] = true;
        stayed = 0;
      }
      line.push_back(at = next);
    }
    return line;
  }

  const ScreenFlow& flow_;
  Rect plot_;
  double square_;
  Index columns_;
  std::vector<bool> taken_;
};

Drawing draw_streamlines(const ScreenFlow& flow, const Placement& placement, double spacing,
                         const Ink& ink) {
  const Rect& plot = placement.plot;
  StreamTracer tracer(flow, plot, spacing);
  // The fastest flow goes first, so that currents are drawn whole.
  std::vector<std::pair<double, Point>> seeds;
  for (int j = 0; (j + 0.5) * spacing < plot.height; ++j) {
    for (int i = 0; (i + 0.5) * spacing < plot.width; ++i) {
      const Point at{(i + 0.5) * spacing, (j + 0.5) * spacing};
      const Point way = tracer.flow_at(at);
      if (const double speed = std::hypot(way.x, way.y); speed > 0) seeds.emplace_back(-speed, at);
    }
  }
  std::ranges::stable_sort(seeds, {}, &std::pair<double, Point>::first);
  Drawing drawing{
      .key = Drawing::Key{.text = flow.key_text, .color = ink.usual, .width = stream_width(3)}};
  for (const Rgba color : {ink.usual, kPaleInk}) {
    for (int rank = 0; rank < kStreamWidths; ++rank)
      drawing.lines.push_back({color, stream_width(rank), false});
  }
  const auto in_plot = [&](Point at) { return placement.to_data({plot.x + at.x, plot.y + at.y}); };
  for (const auto& seed : seeds) {
    const Polyline line =
        tracer.trace(seed.second, static_cast<std::size_t>(2 * spacing / kStreamStep));
    const std::size_t between_heads = line.size() / (1 + line.size() / 90);
    for (std::size_t n = 1, last = drawing.lines.size(); n < line.size(); ++n) {
      const Point way = tracer.flow_at(line[n - 1]);
      const auto rank = static_cast<std::size_t>(
          std::fmin(3 * std::hypot(way.x, way.y) / flow.key + 0.5, kStreamWidths - 1));
      const std::size_t pen = rank + (ink.is_pale_at(line[n], plot) ? kStreamWidths : 0);
      Drawing::Lines& own = drawing.lines[pen];
      if (pen != std::exchange(last, pen)) own.lines.push_back({in_plot(line[n - 1])});
      own.lines.back().push_back(in_plot(line[n]));
      if (n % between_heads != between_heads / 2) continue;
      const Point step{line[n].x - line[n - 1].x, line[n].y - line[n - 1].y};
      const Point tip{line[n].x + step.x, line[n].y + step.y};
      own.heads.push_back(
          arrow_between({tip.x - 9 * step.x, tip.y - 9 * step.y}, tip, 0.5 + 0.5 * own.width)[1]);
      for (Point& corner : own.heads.back()) corner = in_plot(corner);
    }
  }
  return drawing;
}

}  // namespace

Task<bool> draw_layer(const LayerTarget& target, StreamlineLayer layer) {
  const auto flow = co_await flow_on_screen(target, layer.flow, kFlowLattice);
  if (!flow || !(flow->key > 0)) co_return false;
  const double spacing = std::max(layer.flow.spacing.value_or(kStreamlineSpacing), 2.0);
  const Ink ink = co_await ink_over_colors(target, layer.flow.ink);
  target.add(Digest::of("streamlines", flow->digest, spacing, ink.digest),
             [&] { return draw_streamlines(*flow, target.placement, spacing, ink); });
  target.settled<StreamlineLayer>().flow.key = flow->key;
  co_return true;
}

}  // namespace sounder
