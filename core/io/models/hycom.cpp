// HYCOM: layers whose thickness varies with place and time, numbered from the surface. Its own
// converter puts all variables at the cells' centres. Runs that write a file for each variable
// leave u and v on the western and southern faces.

#include <algorithm>

#include "core/base/text.h"
#include "core/data/units.h"
#include "core/io/encoding.h"
#include "core/io/models/family.h"

namespace sounder::models {
namespace {

/// The model keeps thickness as a pressure, at this many pascals a metre.
constexpr double kPascalsPerMetre = 9806;

/// The middle of each layer, from the thickness of those above it.
class LayerDepth final : public Field {
 public:
  LayerDepth(const FieldPtr& thickness, std::size_t dimension)
      : Field({"depth", thickness->grid(), Precision::f32, "depth", "m"},
              Digest::of("layer depth", thickness->id()).word()),
        thickness_(thickness),
        dimension_(dimension) {}

  void read(const Box& box, void* out) const override {
    const Range wanted = box[dimension_];
    const Index run = cell_count(Box(box.begin() + static_cast<Index>(dimension_) + 1, box.end()));
    Box layer = box;
    layer[dimension_] = {0, 1};
    std::vector<double> tops(cell_count(layer));
    for (Index k = 0; k < wanted.end(); ++k) {
      layer[dimension_].begin = k;
      const std::vector<double> thickness = read_values(*thickness_, layer);
      for (Index n = 0; n < std::ssize(tops); ++n) {
        if (k >= wanted.begin) {
          static_cast<float*>(out)[(n / run * wanted.count + k - wanted.begin) * run + n % run] =
              static_cast<float>(tops[n] + thickness[n] / 2);
        }
        tops[n] += thickness[n];
      }
    }
  }

 private:
  FieldPtr thickness_;
  std::size_t dimension_;
};

bool is_hycom(const Dataset& dataset) {
  const auto names_it = [&](const char* key) {
    return to_lower(attribute(dataset.attributes, key)).find("hycom") != std::string::npos;
  };
  return dataset.find_axis("MT") || global_number(dataset, "nhybrd") ||
         std::ranges::any_of(std::array{"source", "title", "history"}, names_it);
}

void prepare_hycom(Dataset& file) {
  if (const AxisPtr old = file.find_axis("Layer"); old && !old->points_down) {
    Axis layers = *old;
    layers.points_down = true;
    set_axis(file, std::move(layers));
  }
  if (attribute(file.attributes, "history").find("HYCOM/ncput") == std::string_view::npos) return;
  const bool u = has_any(file, "u ubavg");
  const bool v = has_any(file, "v vbavg");
  if (u != v && !has_any(file, "h temp saln ssh"))
    set_staggers(file, [&](const FieldInfo&) { return Stagger{u ? -1 : 0, v ? -1 : 0, 0}; });
}

void describe_hycom(Cells& cells) {
  Geometry& geometry = cells.info.geometry;
  if (geometry.stagger == Stagger{})
    geometry.area = cells.product("area", "m2", cells.metric("pscx"), cells.metric("pscy"));
  const AxisPtr z = cells.info.grid.find(Role::z);
  const FieldPtr stored = cells.stored("layer_thickness thknss h");
  if (!z || !stored || stored->grid().find(Role::z) != z || in_metres(z->units)) return;
  const std::string& units = stored->info().units;
  const std::optional<Conversion> pressure = conversion(units, "Pa");
  const double scale = pressure ? pressure->scale / kPascalsPerMetre : in_metres(units).value_or(1);
  geometry.thickness = cells.derive("thickness", "m", {cells.fit(stored)},
                                    [scale](std::span<const double> at) { return at[0] * scale; });
  // A subset without the upper layers doesn't tell how deep it starts.
  const bool from_surface =
      z->size > 0 && z->value(0) <= 1 && z->value(z->size - 1) - z->value(0) == z->size - 1;
  if (geometry.thickness && from_surface) {
    geometry.depth = std::make_shared<LayerDepth>(geometry.thickness,
                                                  *geometry.thickness->grid().position(z->name));
  }
}

}  // namespace

const Family hycom_family{is_hycom, "Date pscx pscy", prepare_hycom, describe_hycom};

}  // namespace sounder::models
