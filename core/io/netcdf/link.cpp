#include "core/io/netcdf/link.h"

#include <fmt/core.h>

#include <algorithm>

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
