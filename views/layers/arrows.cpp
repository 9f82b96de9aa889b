#include "views/layers/flow.h"
#include "views/layers/ink.h"

namespace sounder {
namespace {

constexpr double kArrowSpacing = 17;
constexpr double kArrowWidth = 0.75;

/// The middle of each label of the layers beneath, on screen.
Polyline labels_beneath(const LayerTarget& target) {
  Polyline middles;
  for (const Figure::Stacked& own : target.figure.drawings) {
    for (const Drawing::Label& label : own.drawing->labels) {
      if (label.color != 0) middles.push_back(target.placement.to_screen(label.at));
    }
  }
  return middles;
}

Drawing draw_arrows(const ScreenFlow& flow, const LayerTarget& target, double key_length,
                    const Ink& ink) {
  const Placement& placement = target.placement;
  const Rect& plot = placement.plot;
  const Polyline labels = labels_beneath(target);
  std::vector<Drawing::Lines> inks{{ink.usual, kArrowWidth, ink.is_pale.empty()},
                                   {kPaleInk, kArrowWidth, false}};
  for (Index n = 0; n < flow.size.area(); ++n) {
    const Index row = n / flow.size.width;
    const Point at{
        plot.x + plot.width * (static_cast<double>(n % flow.size.width) + 0.5) / flow.size.width,
        plot.y + plot.height * (static_cast<double>(row) + 0.5) / flow.size.height};
    const Point half{flow.vectors[n].x * key_length / flow.key / 2,
                     flow.vectors[n].y * key_length / flow.key / 2};
    const auto is_near = [&](Point label) {
      return std::hypot(label.x - at.x, label.y - at.y) < 14;
    };
    if (!(std::hypot(half.x, half.y) > 0.6) || std::ranges::any_of(labels, is_near)) continue;
    const auto [shaft, head] =
        arrow_between({at.x - half.x, at.y - half.y}, {at.x + half.x, at.y + half.y}, kArrowWidth);
    Drawing::Lines& arrows = inks[ink.is_pale_at({at.x - plot.x, at.y - plot.y}, plot) ? 1 : 0];
    arrows.lines.push_back(placement.line_in_data(shaft));
    arrows.heads.push_back(placement.line_in_data(head));
  }
  return {.lines = inks,
          .key = Drawing::Key{Drawing::Key::Sample::arrow, flow.key_text, ink.usual, kArrowWidth,
                              key_length}};
}

}  // namespace

Task<bool> draw_layer(const LayerTarget& target, ArrowLayer layer) {
  const double spacing = std::max(layer.flow.spacing.value_or(kArrowSpacing), 2.0);
  const auto flow = co_await flow_on_screen(target, layer.flow, spacing);
  if (!flow || !(flow->key > 0)) co_return false;
  const Ink ink = co_await ink_over_colors(target, layer.flow.ink);
  Digest key = Digest::of("arrows", flow->digest, spacing, ink.digest);
  for (const Figure::Stacked& own : target.figure.drawings) key.add(own.drawing->digest);
  target.add(key, [&] { return draw_arrows(*flow, target, spacing, ink); });
  target.settled<ArrowLayer>().flow.key = flow->key;
  co_return true;
}

}  // namespace sounder
