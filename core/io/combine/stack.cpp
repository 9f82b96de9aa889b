#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "core/io/combine/timeline.h"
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

std::optional<FileDate> scalar_date(const FieldPtr& field) {
  const FieldInfo& info = field->info();
  const bool is_time = is_one_of(info.name, "time valid_time") ||
                       attribute(info.attributes, "standard_name") == "time";
  const std::optional<TimeUnits> units = time_units(info.units, info.attributes);
  if (info.grid.rank() != 0 || !is_time || !units) return std::nullopt;
  Axis axis{"time", 1, Role::time, info.long_name, info.units, read_values(*field, {})};
  const std::optional<double> instant = units->instant(axis.values[0]);
  if (!instant) return std::nullopt;
  axis.labels = format_instants({*instant}, units->calendar);
  axis.attributes = info.attributes;
  return FileDate{std::make_shared<const Axis>(std::move(axis)), field};
}

std::optional<FileDate> date_of(const Dataset& part) {
  if (const AxisPtr time = Grid{part.axes}.find(Role::time)) {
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
  for (const auto* fields : {&part.auxiliary, &part.variables}) {
    for (const FieldPtr& field : *fields) {
      if (std::optional<FileDate> date = scalar_date(field)) return date;
    }
  }
  for (const char* key : {"acquisition time", "time_coverage_start"}) {
    if (const auto instant = find_date(attribute(part.attributes, key))) {
      return FileDate{one_step(*instant)};
    }
  }
  const auto instant = find_date(std::filesystem::path(part.paths[0]).stem().string());
  if (!instant) return std::nullopt;
  return FileDate{one_step(*instant), nullptr, true};
}

void add_time(Dataset& part, const FileDate& date) {
  const AxisPtr& time = date.axis;
  std::erase(part.auxiliary, date.scalar);
  std::erase(part.variables, date.scalar);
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
  for (const Dataset& part : parts) {
    const std::optional<FileDate>& date = dates.emplace_back(date_of(part));
    if (!date) continue;
    for (const FieldPtr& variable : part.variables) {
      if (variable == date->scalar || variable->grid().find(Role::time)) continue;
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
