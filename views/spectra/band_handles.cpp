#include "views/spectra/band_handles.h"

#include <algorithm>

#include "core/spectral/definition.h"
#include "core/state/commands.h"
#include "core/state/variables.h"

namespace sounder {
namespace {

constexpr std::array kChannelColors{rgba(230, 60, 50), rgba(40, 170, 70), rgba(60, 120, 240)};

void add_handle(Figure& figure, const AxisPtr& axis, Index band, Rgba color,
                const std::function<Command(Index)>& move) {
  const double x = axis->value(band);
  const Polyline line{{x, figure.window.y.low}, {x, figure.window.y.high}};
  figure.curves.push_back({.pen = Curve::Pen::marker, .lines = {line}, .color = color});
  figure.handles.push_back(
      {x, color, [axis, move](Point to) { return move(axis->nearest(to.x)); }});
}

/// Has the slice show that band, whatever it showed.
Command show_band(const std::string& cube, const std::string& axis, Index band) {
  return {"Show Band", [=](Document& document) {
            commands::go_to({{axis, band}}).apply(document);
            commands::change_slice("", [&](SliceState& slice) {
              slice.variable = cube;
              slice.composite = false;
            }).apply(document);
          }};
}

/// Marks the bands from `from` to `to`: as good if the first is bad now, and else as bad.
Command mark_between(const Axis& axis, Point from, Point to) {
  const Index first = axis.nearest(from.x);
  const double start = axis.value(first);
  const double end = axis.value(axis.nearest(to.x));
  std::vector<Index> bands;
  for (Index b = 0; b < axis.size; ++b) {
    if (axis.value(b) >= std::min(start, end) && axis.value(b) <= std::max(start, end))
      bands.push_back(b);
  }
  return commands::mark_bands(std::move(bands), !std::ranges::binary_search(axis.bad, first));
}

}  // namespace

void add_band_handles(Figure& figure, const Document& document, const FieldPtr& cube,
                      const AxisPtr& axis) {
  figure.mask = [axis](Point from, Point to) { return mark_between(*axis, from, to); };
  figure.sweep = [name = cube->name(), axis](Point /*from*/, Point to) {
    return show_band(name, axis->name, axis->nearest(to.x));
  };
  const auto* slice = document.first<SliceState>();
  if (slice == nullptr) return;
  const auto text_of = [data = document.data, cube](Index b) { return band_text(*data, cube, b); };
  for (Index b = 0; slice->composite && b < axis->size; ++b) {
    const std::string text = text_of(b);
    for (int c = 0; c < 3; ++c) {
      if (slice->channels.at(c) != text) continue;
      add_handle(figure, axis, b, kChannelColors.at(c), [c, text_of](Index band) {
        return commands::change_slice(
            "Show Band", [c, own = text_of(band)](SliceState& next) { next.channels.at(c) = own; });
      });
    }
  }
  if (!figure.handles.empty()) return;
  add_handle(figure, axis, document.index(*axis), 0,
             [name = cube->name(), axis](Index band) { return show_band(name, axis->name, band); });
}

}  // namespace sounder
