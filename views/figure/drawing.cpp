#include "views/figure/drawing.h"

#include <cmath>

namespace sounder {

std::array<Polyline, 2> arrow_between(Point tail, Point tip, double width) {
  const double length = std::hypot(tip.x - tail.x, tip.y - tail.y);
  const double head = std::min(2.5 + 3 * width, 0.7 * length);
  const Point along{(tip.x - tail.x) / length * head, (tip.y - tail.y) / length * head};
  const auto back = [&](double behind, double beside) {
    return Point{tip.x - behind * along.x - beside * along.y,
                 tip.y - behind * along.y + beside * along.x};
  };
  return {Polyline{tail, back(0.9, 0)}, Polyline{tip, back(1, 0.36), back(1, -0.36)}};
}

}  // namespace sounder
