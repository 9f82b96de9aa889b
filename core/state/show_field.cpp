#include "core/state/show_field.h"

#include <algorithm>

#include "core/lang/parser.h"
#include "core/state/commands.h"
#include "core/state/planes.h"

namespace sounder::commands {
namespace {

bool is_section_of(const SliceState& other, const SliceState& map) {
  return is_plain(other) && other.variable == map.variable &&
         (other.plane == SliceState::Plane::xz || other.plane == SliceState::Plane::yz);
}

void put_in(SliceState& slice, const std::string& text) {
  slice.variable = text;
  slice.composite = slice.hsv = false;
  slice.scale.shared_with.clear();
  if (slice.scale.range == ColorScale::Range::typed) slice.scale.range = ColorScale::Range::shown;
}

}  // namespace

Command show_field(std::string text) {
  return {"Show Field", [text = std::move(text)](Document& document) {
            const Expr value = parse_expression(text, *document.data);
            const Grid& grid = value->grid;
            if (grid.rank() == 0) return;
            const bool has_points = value->main_field &&
                                    value->main_field->grid().axes == grid.axes &&
                                    lies_at_points(*value->main_field);
            if (grid.rank() >= 2 || grid.mesh() || has_points) {
              SliceState& slice = first_or_added(document, SliceState::initial(*document.data),
                                                 is_plain<SliceState>);
              for (View& view : document.views) {
                auto* other = std::get_if<SliceState>(&view.state);
                if (other != nullptr && other != &slice && is_section_of(*other, slice) &&
                    grid.find(Role::z) && plane_axes(grid, *other))
                  put_in(*other, text);
              }
              put_in(slice, text);
            } else if (grid.find(Role::time)) {
              SeriesState& series = first_or_added(document, SeriesState());
              series = {.variable = text};
            } else {
              first_or_added(document, ProfileState()).variable = text;
            }
          }};
}

}  // namespace sounder::commands
