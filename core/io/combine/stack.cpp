#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "core/data/units.h"
#include "core/io/cf/dates.h"
#include "core/io/combine/timeline.h"
#include "core/io/edit.h"
#include "core/io/encoding.h"
#include "core/io/fields.h"
#include "core/io/time/time_axis.h"

namespace sounder::io {
namespace {

struct FileDate {
  AxisPtr axis;
  /// The scalar variable that gave it, if one did.
  FieldPtr scalar;
  bool from_name = false;
};

AxisPtr one_step(double instant) {
  return std::make_shared<const Axis>(dated_axis(std::vector{instant}));
}

/// The scalar of that standard name, or else of one of those names and no other standard name.
FieldPtr find_scalar(const Dataset& part, std::string_view standard_name, std::string_view names) {
  FieldPtr found;
  for (const auto* fields : {&part.auxiliary, &part.variables}) {
    for (const FieldPtr& field : *fields) {
      const std::string_view own = attribute(field->info().attributes, "standard_name");
      if (field->grid().rank() != 0) continue;
      if (own == standard_name) return field;
      if (!found && own.empty() && is_one_of(field->name(), names)) found = field;
    }
  }
  return found;
}

/// The time at which the values hold: for a forecast, not the one at which it began.
std::optional<FileDate> scalar_date(const Dataset& part) {
  FieldPtr field = find_scalar(part, "time", "valid_time");
  if (!field) field = find_scalar(part, "time", "time date");
  const FieldPtr lead = field ? nullptr : find_scalar(part, "forecast_period", "");
  if (!field) field = find_scalar(part, "forecast_reference_time", "");
  if (!field) return std::nullopt;
  const FieldInfo& info = field->info();
  Axis axis{"time", 1, Role::time, info.long_name, info.units, read_values(*field, {})};
  axis.attributes = info.attributes;
  axis.precision = info.precision;
  std::erase_if(axis.attributes,
                [](const Attribute& own) { return is_one_of(own.name, "standard_name bounds"); });
  const std::optional<TimeUnits> units = time_units(info.units, info.attributes);
  if (const auto seconds = lead && units ? conversion(lead->info().units, "s") : std::nullopt)
    axis.values[0] += (*seconds)(read_values(*lead, {})[0]) / units->unit_seconds;
  const FieldPtr bounds = part.find(attribute(info.attributes, "bounds"));
  std::vector<double> ends;
  if (bounds && cell_count(bounds->grid().whole()) == 2)
    ends = read_values(*bounds, bounds->grid().whole());
  Notices unheeded;
  cf::date_axis(axis, ends, unheeded);
  if (axis.labels.empty()) return std::nullopt;
  if (!ends.empty() && ends[0] < ends[1]) axis.bounds = ends;
  return FileDate{std::make_shared<const Axis>(std::move(axis)), field};
}

std::optional<FileDate> date_of(const Dataset& part, std::optional<double> in_name) {
  if (const AxisPtr time = Grid{part.axes}.find(Role::time)) {
    if (time->size == 1 && time->labels.empty() && time->units.empty() && in_name) {
      Axis dated = *one_step(*in_name);
      dated.name = time->name;
      return FileDate{std::make_shared<const Axis>(std::move(dated)), nullptr, true};
    }
    // Some products declare a time of one step, and leave it out of their variables.
    const auto has_time = [](const FieldPtr& field) {
      return field->grid().rank() > 1 && field->grid().find(Role::time);
    };
    if (time->labels.size() != 1 ||
        std::any_of(part.variables.begin(), part.variables.end(), has_time))
      return std::nullopt;
    return FileDate{time};
  }
  if (part.find_axis("time")) return std::nullopt;
  if (std::optional<FileDate> date = scalar_date(part)) return date;
  for (const char* key : {"acquisition time", "time_coverage_start"}) {
    if (const auto instant = find_date(attribute(part.attributes, key))) {
      return FileDate{one_step(*instant)};
    }
  }
  if (!in_name) return std::nullopt;
  return FileDate{one_step(*in_name), nullptr, true};
}

void add_time(Dataset& part, const FileDate& date) {
  const AxisPtr& time = date.axis;
  replace_axes(part, {{time->name, time}});
  std::erase(part.auxiliary, date.scalar);
  std::erase(part.variables, date.scalar);
  // GRIB's converters call the start of a forecast "time", which would hide the axis.
  replace_fields(part, [&](const FieldPtr& field) {
    if (field->name() != time->name || field->grid().rank() != 0) return field;
    FieldInfo info = field->info();
    info.name = "forecast_reference_time";
    return redescribed(field, std::move(info));
  });
  // Single-band images stack to a cube whose bands are dates.
  const AxisPtr bands = part.cube ? part.cube->grid().axes[0] : nullptr;
  const auto has_bands = [&](const FieldPtr& field) { return field->grid().position(bands->name); };
  const bool single = bands && bands->size == 1 && part.variables.size() == 1 &&
                      std::none_of(part.auxiliary.begin(), part.auxiliary.end(), has_bands);
  const AxisPtr dropped = single ? bands : nullptr;
  for (FieldPtr& variable : part.variables) {
    FieldInfo info = variable->info();
    if (info.grid.position(time->name)) continue;
    std::erase(info.grid.axes, dropped);
    info.grid.axes.insert(info.grid.axes.begin(), time);
    variable = redescribed(variable, std::move(info));
  }
  part.cube = dropped ? part.variables[0] : nullptr;
  std::erase(part.axes, dropped);
  std::erase(part.axes, time);
  part.axes.insert(part.axes.begin(), time);
}

}  // namespace

void stack_by_date(std::vector<Dataset>& parts, Notices& notices) {
  std::vector<std::optional<FileDate>> dates;
  std::map<std::string, std::set<std::string>> dates_of_variable;
  std::vector<std::string> names;
  for (const Dataset& part : parts) names.push_back(std::filesystem::path(part.paths[0]).stem());
  const std::vector<std::optional<double>> in_names = dates_in_names(names);
  for (const Dataset& part : parts) {
    const std::optional<FileDate>& date = dates.emplace_back(date_of(part, in_names[dates.size()]));
    if (!date) continue;
    for (const FieldPtr& variable : part.variables) {
      if (variable == date->scalar || (!date->from_name && variable->grid().find(Role::time)))
        continue;
      dates_of_variable[variable->name()].insert(date->axis->labels[0]);
    }
  }
  const auto recurs = [&](const FieldPtr& variable) {
    return dates_of_variable[variable->name()].size() > 1;
  };
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!dates[i] || std::none_of(parts[i].variables.begin(), parts[i].variables.end(), recurs))
      continue;
    add_time(parts[i], *dates[i]);
    if (dates[i]->from_name) notices.emplace_back("Dates were taken from the files' names.");
  }
}

}  // namespace sounder::io
