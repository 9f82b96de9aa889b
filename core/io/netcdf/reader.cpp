#include "core/io/netcdf/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/io/added_missing.h"
#include "core/io/bands.h"
#include "core/io/encoding.h"
#include "core/io/netcdf/axes.h"
#include "core/io/netcdf/names.h"
#include "core/io/netcdf/packing.h"
#include "core/io/netcdf/ragged.h"
#include "core/io/netcdf/roles.h"

namespace sounder::netcdf {
namespace {

constexpr std::string_view kRomsMetrics =
    "mask_rho mask_u mask_v mask_psi pm pn angle f dndx dmde x_rho y_rho x_u y_u x_v y_v x_psi "
    "y_psi Cs_r Cs_rho Cs_w sc_r sc_w hc Vtransform Vstretching theta_s theta_b Tcline xl el";
constexpr std::string_view kPopMetrics =
    "TAREA UAREA DXU DYU DXT DYT HTN HTE HUS HUW ANGLE ANGLET dz dzw";

/// The variables that describe others, and so aren't offered as data.
std::set<const Variable*> find_auxiliary(const Schema& schema) {
  std::set<const Variable*> found;
  const bool roms = std::any_of(schema.dimensions.begin(), schema.dimensions.end(),
                                [](const Dimension& d) { return d.name == "xi_rho"; });
  const bool pop = schema.positions.contains("TLONG");
  for (const Variable& variable : schema.variables) {
    const auto resolve = [&](std::string_view name) { return schema.resolve(name, variable.name); };
    for (const char* key : {"bounds", "climatology", "edges", "cell_measures", "grid_mapping"}) {
      for (const std::string_view word : io::words(variable.text(key))) {
        const bool is_key = word.ends_with(':');
        if (is_key && key == std::string_view("cell_measures")) continue;
        found.insert(resolve(word.substr(0, word.size() - (is_key ? 1 : 0))));
      }
    }
    // Those with one dimension are the columns of a table of points, and worth plotting.
    for (const std::string_view word : io::words(variable.text("coordinates"))) {
      const Variable* named = resolve(word);
      if (named != nullptr && named->dimensions.size() != 1) found.insert(named);
    }
    for (const std::string_view word : io::words(variable.text("formula_terms"))) {
      const Variable* named = resolve(word);
      if (named != nullptr && named->dimensions.size() < 2) found.insert(named);
    }
    // By name too, since a wind's direction may be in "degrees_north".
    const auto named = [&](const char* part) {
      return to_lower(variable.name).find(part) != std::string::npos;
    };
    const bool position = (named("lon") && is_longitude(variable.name, variable.attributes)) ||
                          (named("lat") && is_latitude(variable.name, variable.attributes));
    if ((position && variable.dimensions.size() >= 2) ||
        !variable.text("grid_mapping_name").empty() ||
        (roms && io::is_one_of(variable.name, kRomsMetrics)) ||
        (pop && io::is_one_of(variable.name, kPopMetrics))) {
      found.insert(&variable);
    }
  }
  return found;
}

Georeference read_georeference(const Schema& schema, io::Notices& notices) {
  std::vector<const Variable*> mappings;
  for (const Variable& variable : schema.variables) {
    const std::string_view text = variable.text("grid_mapping");
    const Variable* named = schema.resolve(trim(text.substr(0, text.find(':'))), variable.name);
    if (named != nullptr && std::count(mappings.begin(), mappings.end(), named) == 0)
      mappings.push_back(named);
  }
  if (mappings.empty()) return {};
  if (mappings.size() > 1) {
    notices.push_back(
        fmt::format("The file has several grid mappings; {} is used.", mappings[0]->name));
  }
  const std::string_view wkt = mappings[0]->text("crs_wkt");
  return {std::string(wkt.empty() ? mappings[0]->text("spatial_ref") : wkt),
          mappings[0]->attributes};
}

bool repeats_dimension(const Variable& variable) {
  return std::set(variable.dimensions.begin(), variable.dimensions.end()).size() !=
         variable.dimensions.size();
}

FieldPtr make_field(const File& file, const Variable& variable, const std::vector<BuiltAxis>& axes,
                    const Source& source, io::Notices& notices) {
  FieldInfo info{variable.name};
  for (const std::size_t d : variable.dimensions) info.grid.axes.push_back(axes[d].axis);
  info.long_name = variable.text("long_name");
  info.units = variable.text("units");
  info.attributes = variable.attributes;
  io::Decoder decoder = decoder_of(variable, notices);
  io::mask_added_value(decoder, variable.name, source, notices);
  return file.field(variable, std::move(info), std::move(decoder));
}

}  // namespace

bool recognises(const io::Probe& probe) { return is_classic(probe.head) || is_hdf5(probe.head); }

Dataset open(const std::string& path, const Source& source) {
  const File file(path);
  const Schema& schema = file.schema();
  Dataset dataset;
  dataset.paths = {path};
  dataset.attributes = schema.attributes;
  dataset.georeference = read_georeference(schema, dataset.notices);
  const std::vector<BuiltAxis> axes = build_axes(file, dataset.notices);
  std::set<const Variable*> auxiliary = find_auxiliary(schema);

  std::vector<bool> used(axes.size());
  std::set<const Variable*> absorbed;
  for (std::size_t d = 0; d < axes.size(); ++d) {
    const Variable* coordinate = axes[d].coordinate;
    absorbed.insert(axes[d].labels);
    if (coordinate == nullptr) continue;
    used[d] = !auxiliary.contains(coordinate);  // Ferret's cell edges are no axis of their own.
    (bare_name(coordinate->name) == bare_name(axes[d].axis->name) ? absorbed : auxiliary)
        .insert(coordinate);
  }

  std::vector<std::string> not_numbers;
  for (const Variable& variable : schema.variables) {
    if (absorbed.contains(&variable)) continue;
    if (variable.kind != Variable::Kind::number) {
      if (!auxiliary.contains(&variable)) not_numbers.push_back(variable.name);
    } else if (repeats_dimension(variable)) {
      dataset.notices.push_back(
          fmt::format("Skipped {}, which has one dimension twice.", variable.name));
    } else {
      for (const std::size_t d : variable.dimensions) used[d] = true;
      (auxiliary.contains(&variable) ? dataset.auxiliary : dataset.variables)
          .push_back(make_field(file, variable, axes, source, dataset.notices));
    }
  }
  if (!not_numbers.empty()) {
    dataset.notices.push_back(
        fmt::format("Skipped strings, compounds and other values that aren't "
                    "single numbers: {}.",
                    io::list_names(not_numbers)));
  }
  for (std::size_t d = 0; d < axes.size(); ++d) {
    if (!used[d]) continue;
    const Axis& axis = *dataset.axes.emplace_back(axes[d].axis);
    if (axis.role == Role::band) io::check_band_count(axis.size, path);
    if (axis.size == 0) dataset.notices.push_back(fmt::format("{} is empty.", axis.name));
  }
  expand_ragged(dataset);
  return dataset;
}

}  // namespace sounder::netcdf
