#include "core/io/combine/join.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/data/seawater_kind.h"
#include "core/data/units.h"
#include "core/io/encoding.h"
#include "core/io/fields.h"
#include "core/io/raw/input_file.h"
#include "core/io/time/time_axis.h"

namespace sounder::io {
namespace {

bool names_any(const FieldInfo& info, std::string_view stems) {
  const std::string text = to_lower(fmt::format("{} {} {} {}", info.name, info.long_name,
                                                attribute(info.attributes, "standard_name"),
                                                attribute(info.attributes, "units_metadata")));
  return std::ranges::any_of(
      words(stems), [&](std::string_view stem) { return text.find(stem) != std::string::npos; });
}

std::optional<Conversion> change_of_units(const FieldInfo& from, const FieldInfo& to) {
  // CF has given practical salinity both "1e-3" and "1", for the same numbers.
  const auto is_salinity = [](const FieldInfo& info) {
    return names_any(info, "salin") && conversion(info.units, "psu");
  };
  if (is_salinity(from) && is_salinity(to)) return Conversion{};
  std::optional<Conversion> change = conversion(from.units, to.units);
  const auto plain = [](std::string units) {
    std::erase_if(units, [](char c) { return c == ' ' || c == '_' || c == '.'; });
    return to_lower(units);
  };
  if (!change && plain(from.units) == plain(to.units)) return Conversion{};
  // A difference of one kelvin is one of a degree Celsius.
  if (change && names_any(to, "anom differen bias error deviation uncertain increment"))
    change->offset = 0;
  return change;
}

/// Whether the standard names are of different quantities, and not two spellings of one.
bool contradict(const FieldInfo& a, const FieldInfo& b) {
  if (kind_of(a) && kind_of(b)) return kind_of(a) != kind_of(b);
  const auto says = [](const FieldInfo& info, const char* word) {
    return attribute(info.attributes, "standard_name").find(word) != std::string_view::npos;
  };
  for (const auto& [one, other] :
       {std::pair("from_direction", "to_direction"), {"upward", "downward"}}) {
    if ((says(a, one) && says(b, other)) || (says(a, other) && says(b, one))) return true;
  }
  return false;
}

}  // namespace

/// Each step comes from the first of `parts` that has it. A run's source is a position in `parts`.
Joiner::Cover Joiner::cover_of(const Timeline& timeline, const std::vector<std::size_t>& parts) {
  Cover cover;
  std::vector<Run> steps(timeline.axis->size);
  for (std::size_t source = 0; source < parts.size(); ++source) {
    const std::vector<Index>& own = timeline.steps[parts[source]];
    for (Index i = 0; i < std::ssize(own); ++i) {
      if (steps[own[i]].source) {
        cover.overlaps = true;
      } else {
        steps[own[i]] = {.source = source, .index = i};
      }
    }
  }
  std::vector<Run> runs;
  for (Index at = 0; at < std::ssize(steps); ++at) {
    const Run& step = steps[at];
    if (!step.source) cover.has_gaps = true;
    const bool continues =
        !runs.empty() && runs.back().source == step.source &&
        (!step.source || runs.back().index + runs.back().steps.count == step.index);
    if (!continues) runs.push_back({{at, 0}, step.source, step.index});
    ++runs.back().steps.count;
  }
  cover.runs = std::make_shared<const std::vector<Run>>(std::move(runs));
  return cover;
}

FieldPtr Joiner::converted(const FieldCopy& copy, const FieldInfo& info,
                           const std::string& first_path) {
  const FieldInfo& own = copy.field->info();
  const AxisPtr own_time = own.grid.find(Role::time);
  const AxisPtr time = info.grid.find(Role::time);
  const bool is_bounds = own.name == attribute(own_time->attributes, "bounds") ||
                         own.name == attribute(own_time->attributes, "climatology");
  // Dates count from each file's own origin.
  const auto from = time_units(is_bounds && own.units.empty() ? own_time->units : own.units,
                               own_time->attributes);
  const auto to = time_units(is_bounds ? time->units : info.units, own_time->attributes);
  if (from && to) {
    if (from == to) return copy.field;
    FieldInfo wide = own;
    wide.precision = Precision::f64;
    return computed(std::move(wide), {copy.field}, [from, to](std::span<const double> at) {
      const std::optional<double> instant = from->instant(at[0]);
      return instant ? to->value(*instant) : NAN;
    });
  }
  if (own.units == info.units || is_bounds) return copy.field;
  if (own.units.empty() || info.units.empty()) {
    whole_.tell(info.name,
                fmt::format("{} has no units in some files; \"{}\" is assumed there too.",
                            info.name, own.units + info.units));
    return copy.field;
  }
  const std::optional<Conversion> change = change_of_units(own, info);
  if (!change) {
    refuse(parts_[copy.part].paths[0],
           fmt::format("{} is in \"{}\", which can't be converted to the \"{}\" of {}; open the "
                       "files apart, or correct their units",
                       own.name, own.units, info.units, first_path));
  }
  if (*change == Conversion{}) return copy.field;
  whole_.tell(info.name,
              fmt::format("{} is converted from \"{}\" to \"{}\", the units of the earliest file.",
                          info.name, own.units, info.units));
  FieldInfo unpacked = own;
  unpacked.whole = false;
  return calibrated(redescribed(copy.field, std::move(unpacked)),
                    *own.grid.position(own_time->name), std::vector(own_time->size, change->scale),
                    std::vector(own_time->size, change->offset));
}

FieldPtr Joiner::join(const std::string& name, const std::vector<FieldCopy>& copies,
                      const Timeline& timeline) {
  FieldInfo info = copies.front().field->info();
  const std::size_t dimension = *info.grid.position(timeline.axis->name);
  info.name = name;
  info.grid.axes[dimension] = timeline.axis;
  const std::string& first_path = parts_[copies.front().part].paths[0];
  std::vector<std::size_t> parts;
  std::vector<FieldPtr> sources;
  for (const FieldCopy& copy : copies) {
    const Grid& grid = copy.field->grid();
    if (!std::ranges::equal(grid.axes, info.grid.axes, {}, &Axis::name, &Axis::name)) {
      refuse(parts_[copy.part].paths[0],
             fmt::format("{} can't be joined to that of {}: its axes are {} here and {} there",
                         copy.field->name(), first_path, grid.describe(),
                         copies.front().field->grid().describe()));
    }
    if (contradict(copy.field->info(), info)) {
      refuse(parts_[copy.part].paths[0],
             fmt::format("{} is {} here, and {} in {}; open the files apart", name,
                         attribute(copy.field->info().attributes, "standard_name"),
                         attribute(info.attributes, "standard_name"), first_path));
    }
    parts.push_back(copy.part);
    sources.push_back(converted(copy, info, first_path));
    info.whole = info.whole && sources.back()->info().whole;
    if (info.units.empty() && !copy.auxiliary) info.units = copy.field->info().units;
  }
  Cover& cover = covers_[{timeline.axis->name, parts}];
  const bool is_data = !copies.front().auxiliary;
  if (!cover.runs) {
    cover = cover_of(timeline, parts);
    if (cover.overlaps && is_data)
      whole_.notices.emplace_back(
          "Some times are in several files; the file that starts first is used.");
  }
  if (is_data && cover.has_gaps) gapped_.push_back(info.name);
  return series_field(std::move(info), dimension, std::move(sources), cover.runs);
}

}  // namespace sounder::io
