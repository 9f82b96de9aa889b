#include "views/draw/figure_keys.h"

#include "views/figure/brush_outlines.h"
#include "views/figure/ticks.h"
#include "views/space/scenery.h"

// Structs are unpacked with structured bindings, so that a new member doesn't compile until it is
// added to the struct's key.

namespace sounder {
namespace {

/// Hashes a whole array at once, which for a coast is much quicker than adding each number to a
/// key.
template <class Numbers>
std::size_t hash_bytes(const Numbers& numbers) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(numbers.data()),
                                        numbers.size() * sizeof(typename Numbers::value_type)});
}

void add_lines(Digest& key, const std::vector<Polyline>& lines) {
  key.add(lines.size());
  for (const Polyline& line : lines) key.add(hash_bytes(line));
}

void add_curves(Digest& key, const std::vector<Curve>& curves) {
  key.add(curves.size());
  for (const auto& [pen, lines, label, color] : curves)
    add_lines(key.add(pen, label, color), lines);
}

void add_ticks(Digest& key, const std::vector<Tick>& ticks) {
  key.add(ticks.size());
  for (const auto& [value, text] : ticks) key.add(value, text);
}

void add_scale(Digest& key, const Scale& scale, const Interval& range, double length,
               bool horizontal) {
  key.add(scale.label, scale.ticks, scale.names.size());
  if (scale.place_at)
    key.add(scale.place_at(range.low).longitude, scale.place_at(range.high).latitude,
            scale.expression);
  if (scale.ticks != Scale::Ticks::none) add_ticks(key, ticks_of(scale, range, length, horizontal));
}

void add_marker(Digest& key, const std::optional<Point>& marker) {
  key.add(marker.has_value());
  if (marker) key.add(marker->x, marker->y);
}

}  // namespace

Digest key_of(const Theme& theme) {
  const auto& [paper, ground, ink, faint_ink, coast, guide, data, land] = theme;
  return Digest::of(paper.rgba(), ground.rgba(), ink.rgba(), faint_ink.rgba(), coast.rgba(),
                    guide.rgba(), data.rgba(), land.rgba());
}

Digest key_of(const Placement& placement) {
  const auto& [plot, window, ratio] = placement;
  return Digest::of(plot.x, plot.y, plot.width, plot.height, window.x.low, window.x.high,
                    window.y.low, window.y.high, ratio);
}

Digest backdrop_key(const Figure& figure, const Placement& placement, const FigureSize& size,
                    const Theme& theme) {
  Digest key = Digest::of(key_of(placement), key_of(theme), size.width, size.height, figure.shaded,
                          figure.has_strips, figure.title);
  for (const auto& [left, top, right, bottom] : {figure.margins, figure.outside})
    key.add(left, top, right, bottom);
  add_scale(key, figure.x, placement.window.x, placement.plot.width, true);
  add_scale(key, figure.y, placement.window.y, placement.plot.height, false);
  if (figure.color_bar) {
    const auto& [label, map, range, logarithmic, own_map, value_at, empty, passes_low, passes_high,
                 is_typed] = *figure.color_bar;
    key.add(label, hash_bytes(map->colors), range.low, range.high, logarithmic, passes_low,
            passes_high, is_typed);
    add_ticks(key, ticks_of(*figure.color_bar, placement.plot.height));
  }
  key.add(hash_bytes(figure.ground), figure.key_rows);
  for (const Figure::Stacked& own : figure.drawings) {
    if (!own.drawing->key) continue;
    const auto& [sample, text, color, width, length] = *own.drawing->key;
    key.add(sample, text, color, width, length);
  }
  if (figure.scenery) {
    add_lines(key, figure.scenery->panes);
    add_curves(key, figure.scenery->behind);
    add_marker(key, figure.marker);
  }
  return key;
}

bool has_marks(const Figure& figure) {
  return !figure.areas.empty() || !figure.inscriptions.empty() || !figure.curves.empty() ||
         !figure.dots.empty() || !figure.drawings.empty() || figure.cursor || figure.marker ||
         figure.scenery;
}

Digest marks_key(const Figure& figure, const Placement& placement, const Theme& theme) {
  Digest key = Digest::of(key_of(placement), key_of(theme), figure.areas.size(),
                          figure.inscriptions.size(), figure.dots.size());
  for (const auto& [outline, color] : figure.areas) key.add(hash_bytes(outline), color);
  for (const auto& [at, text, ground] : figure.inscriptions) key.add(at.x, at.y, text, ground);
  for (const auto& [radius, rims, all] : figure.dots) {
    key.add(radius, hash_bytes(rims), all.size());
    for (const auto& [at, color] : all) key.add(at.x, at.y, color);
  }
  add_curves(key, figure.curves);
  for (const auto& [drawing, curves, dots] : figure.drawings)
    key.add(drawing->digest, curves, dots);
  add_marker(key, figure.marker);
  if (figure.cursor) key.add(hash_bytes(*figure.cursor));
  if (!figure.scenery) return key;
  for (const auto& [at, away, text, title_gap] : figure.scenery->labels)
    key.add(at.x, at.y, away.x, away.y, text, title_gap.value_or(-1));
  return key;
}

Digest brushes_key(const Figure& figure, const Placement& placement,
                   const std::vector<Selection>& selections) {
  Digest key;
  for (const Selection& selection : selections) {
    for (const Step& step : selection.steps) {
      const auto* brush = std::get_if<Brush>(&step.test);
      if (brush == nullptr || !selection.visible) continue;
      for (const Polyline& line : outlines_of(*brush, figure, placement.window))
        key.add(hash_bytes(line), selection.color);
    }
  }
  return key;
}

}  // namespace sounder
