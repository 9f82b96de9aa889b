#include "core/io/cf/reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/data/memory_field.h"
#include "core/io/bands.h"
#include "core/io/cf/argo.h"
#include "core/io/cf/axes.h"
#include "core/io/cf/names.h"
#include "core/io/cf/packing.h"
#include "core/io/cf/points.h"
#include "core/io/cf/ragged.h"
#include "core/io/cf/roles.h"
#include "core/io/corrections.h"
#include "core/io/encoding.h"
#include "core/io/models/family.h"

namespace sounder::cf {
namespace {

/// The variables that describe others, and so aren't offered as data.
std::set<const Variable*> find_auxiliary(const Schema& schema) {
  std::set<const Variable*> found;
  for (const Variable& variable : schema.variables) {
    const auto resolve = [&](std::string_view name) { return schema.resolve(name, variable.name); };
    for (const char* key : {"bounds", "climatology", "edges", "cell_measures", "grid_mapping"}) {
      for (const std::string_view word : io::words(variable.text(key))) {
        const bool is_key = word.ends_with(':');
        if (is_key && key == std::string_view("cell_measures")) continue;
        found.insert(resolve(word.substr(0, word.size() - (is_key ? 1 : 0))));
      }
    }
    // Coordinates with one dimension are the columns of a table of points, and worth plotting.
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
    const bool describes_bands = variable.dimensions.size() == 1 &&
                                 io::is_one_of(bare_name(variable.name), "fwhm good_wavelengths");
    if (describes_bands || (position && variable.dimensions.size() >= 2) ||
        !variable.text("grid_mapping_name").empty()) {
      found.insert(&variable);
    }
  }
  return found;
}

bool repeats_dimension(const Variable& variable) {
  return std::set(variable.dimensions.begin(), variable.dimensions.end()).size() !=
         variable.dimensions.size();
}

FieldPtr make_field(const Container& file, const Variable& variable,
                    const std::vector<BuiltAxis>& axes, const Source& source,
                    double unstated_missing, Dataset& dataset) {
  FieldInfo info{variable.name};
  for (const std::size_t d : variable.dimensions) info.grid.axes.push_back(axes[d].axis);
  info.long_name = variable.text("long_name");
  info.units = variable.text("units");
  info.attributes = variable.attributes;
  io::Notices notices;
  io::Decoder decoder = decoder_of(file.schema(), variable, notices);
  decoder.mask(unstated_missing);
  io::mask_added_value(decoder, variable.name, source, notices);
  info.whole = io::is_integer(decoder.type) && decoder.scale == 1 && decoder.offset == 0;
  for (const std::string& notice : notices) dataset.tell(variable.name, notice);
  return file.field(variable, std::move(info), std::move(decoder));
}

}  // namespace

Dataset read(const Container& file, const std::string& path, const Source& source) {
  const Schema& schema = file.schema();
  Dataset dataset;
  dataset.paths = {path};
  dataset.attributes = schema.attributes;
  const double unstated_missing = models::missing_value(dataset);
  const std::vector<BuiltAxis> axes = build_axes(file);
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
    // If another variable gave better dates, the variable named after the dimension is dropped,
    // since it would hide the axis.
    const Variable* namesake = schema.resolve("/" + schema.dimensions[d].path, "");
    if (namesake != nullptr && namesake->dimensions == std::vector{d} &&
        namesake->kind == Variable::Kind::number) {
      absorbed.insert(namesake);
    }
  }

  std::vector<std::string> not_numbers;
  for (const Variable& variable : schema.variables) {
    if (absorbed.contains(&variable)) continue;
    if (variable.kind != Variable::Kind::number) {
      if (is_grid_mapping(variable.attributes)) {
        dataset.auxiliary.push_back(memory_field(
            {.name = variable.name, .attributes = variable.attributes}, std::vector{0.0}));
      } else if (!auxiliary.contains(&variable)) {
        not_numbers.push_back(variable.name);
      }
    } else if (repeats_dimension(variable)) {
      dataset.tell(variable.name,
                   fmt::format("Skipped {}, which has one dimension twice.", variable.name));
    } else {
      for (const std::size_t d : variable.dimensions) used[d] = true;
      (auxiliary.contains(&variable) ? dataset.auxiliary : dataset.variables)
          .push_back(make_field(file, variable, axes, source, unstated_missing, dataset));
    }
  }
  for (std::size_t d = 0; d < axes.size(); ++d) {
    if (!used[d]) continue;
    const Axis& axis = *dataset.axes.emplace_back(axes[d].axis);
    if (axis.role == Role::band) io::check_band_count(axis.size, path);
    if (axis.size == 0) dataset.tell(axis.name, fmt::format("{} is empty.", axis.name));
    for (const std::string& notice : axes[d].notices) dataset.tell(axis.name, notice);
  }
  read_argo(file, dataset);
  std::erase_if(not_numbers, [&](const std::string& name) {
    return name.ends_with("_QC") && dataset.find(name);
  });
  const std::string skipped =
      fmt::format("Skipped strings, compounds and other values that aren't single numbers: {}.",
                  io::list_names(not_numbers));
  for (const std::string& name : not_numbers) dataset.tell(name, skipped);
  free_feature_axes(dataset);
  expand_ragged(dataset);
  models::prepare(dataset);
  return dataset;
}

}  // namespace sounder::cf
