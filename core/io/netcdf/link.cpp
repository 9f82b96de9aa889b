#include "core/io/netcdf/link.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/data/units.h"
#include "core/io/cell_bounds.h"
#include "core/io/edit.h"
#include "core/io/fields.h"
#include "core/io/netcdf/depth.h"
#include "core/io/netcdf/positions.h"
#include "core/io/netcdf/roms.h"

namespace sounder::netcdf {
namespace {

/// `kind` is "area" or "volume".
FieldPtr cell_measure(const FieldIndex& fields, const FieldInfo& info, std::string_view kind,
                      io::Notices& notices) {
  const std::string_view stated = term(io::attribute(info.attributes, "cell_measures"), kind);
  std::string_view name = stated;
  if (name.empty() && kind == "area" && info.geometry.longitude) {
    const std::string& longitude = info.geometry.longitude->name();
    name = longitude == "TLONG" ? "TAREA" : longitude == "ULONG" ? "UAREA" : "";
  }
  FieldPtr measure = fields.resolve(name, info.name);
  if (measure && io::lies_within(measure->grid(), info.grid)) return measure;
  if (!stated.empty()) {
    notices.push_back(
        fmt::format("The cell measure {} is {}; {}s come from the coordinates.", stated,
                    measure ? "on another grid" : "not among the files opened", kind));
  }
  return nullptr;
}

/// The thickness that the file itself gives: CMIP's thkcello, or POP's dz.
FieldPtr stated_thickness(const Dataset& dataset, const FieldInfo& of) {
  const AxisPtr z = of.grid.find(Role::z);
  for (const auto* fields : {&dataset.variables, &dataset.auxiliary}) {
    for (const FieldPtr& field : *fields) {
      const FieldInfo& info = field->info();
      if (((info.name == "dz" && info.grid.rank() == 1) ||
           io::attribute(info.attributes, "standard_name") == "cell_thickness") &&
          z && info.grid.position(z->name) && in_metres(info.units) &&
          io::lies_within(info.grid, of.grid)) {
        return field;
      }
    }
  }
  return nullptr;
}

FieldPtr listed_corners(const Dataset& dataset, const FieldPtr& centres) {
  const FieldPtr bounds = centres ? io::cell_bounds(dataset, centres->info()) : nullptr;
  const bool fits = bounds && bounds->grid().rank() == centres->grid().rank() + 1 &&
                    bounds->grid().axes.back()->size >= 3;
  return fits ? bounds : nullptr;
}

}  // namespace

void link_grids(Dataset& dataset) {
  const FieldIndex fields(dataset);
  io::Notices notices;
  Positions positions(dataset, fields, notices);
  std::map<std::vector<AxisPtr>, FieldPtr> depths;
  const std::vector<FieldPtr> auxiliary = dataset.auxiliary;
  io::replace_fields(dataset, [&](const FieldPtr& field) {
    FieldInfo info = field->info();
    if (info.grid.rank() == 0 || info.geometry.longitude) return field;
    const bool is_data = std::find(auxiliary.begin(), auxiliary.end(), field) == auxiliary.end();
    positions.locate(info);
    info.geometry.area = cell_measure(fields, info, "area", notices);
    info.geometry.volume = cell_measure(fields, info, "volume", notices);
    info.geometry.thickness = stated_thickness(dataset, info);
    info.geometry.corner_longitudes = listed_corners(dataset, info.geometry.longitude);
    info.geometry.corner_latitudes = listed_corners(dataset, info.geometry.latitude);
    if (!is_data) return io::redescribed(field, std::move(info));

    const auto [depth, fresh] = depths.try_emplace(info.grid.axes);
    if (fresh) depth->second = true_depth(dataset, fields, info, notices);
    info.geometry.depth = depth->second;
    const FieldPtr mask = roms_mask(fields, info, notices);
    return io::redescribed(mask && mask != field ? io::masked(field, mask) : field,
                           std::move(info));
  });
  dataset.notices.insert(dataset.notices.end(), notices.begin(), notices.end());
}

}  // namespace sounder::netcdf
