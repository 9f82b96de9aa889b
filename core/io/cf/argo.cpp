#include "core/io/cf/argo.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/data/memory_field.h"
#include "core/io/cf/points.h"
#include "core/io/edit.h"
#include "core/io/fields.h"

namespace sounder::cf {
namespace {

/// Good, probably good, changed and estimated, in reference table 2 of the Argo user's manual.
bool is_good(double flag) { return flag == 1 || flag == 2 || flag == 5 || flag == 8; }

void set_attribute(FieldInfo& info, const std::string& name, std::string value) {
  std::erase_if(info.attributes, [&](const Attribute& own) { return own.name == name; });
  info.attributes.push_back({name, std::move(value)});
}

class ArgoFile {
 public:
  ArgoFile(const Container& file, Dataset& dataset) : file_(file), dataset_(dataset) {}

  /// The text of the character variable of that name if it has `count` letters or `count` is
  /// negative; else "".
  std::string letters(const std::string& name, Index count) const {
    const Variable* variable = file_.schema().resolve(name, "");
    if (variable == nullptr || variable->kind != Variable::Kind::characters) return "";
    std::string text = file_.characters(*variable);
    return count < 0 || std::ssize(text) == count ? text : "";
  }

  /// `field`, missing where the flags of that name doubt it. The flags are added to the auxiliary
  /// fields.
  FieldPtr checked(const FieldPtr& field, const std::string& flags_name) {
    FieldPtr flags = dataset_.find(flags_name);
    if (!flags) {
      const std::string text = letters(flags_name, cell_count(field->grid().whole()));
      if (text.empty()) return field;
      std::vector<float> values;
      for (const char c : text) values.push_back(c >= '0' && c <= '9' ? c - '0' : NAN);
      FieldInfo info{.name = flags_name, .grid = field->grid(), .long_name = "quality flag"};
      info.whole = true;
      flags = dataset_.auxiliary.emplace_back(memory_field(std::move(info), std::move(values)));
    }
    if (!io::lies_within(flags->grid(), field->grid())) return field;
    return io::computed(field->info(), {field, flags},
                        [](std::span<const double> at) { return is_good(at[1]) ? at[0] : NAN; });
  }

  /// 1 for the profiles whose values of that parameter have been adjusted.
  FieldPtr is_adjusted(const std::string& name, const AxisPtr& profiles) const {
    const Index count = profiles->size;
    std::string modes = letters("DATA_MODE", count);
    modes.resize(count, 'R');
    // Biogeochemical files have a mode for each parameter.
    const std::string each = letters("PARAMETER_DATA_MODE", -1);
    const std::string names = each.empty() ? "" : letters("STATION_PARAMETERS", -1);
    const std::size_t width = each.empty() ? 0 : names.size() / each.size();
    for (std::size_t n = 0; width > 0 && n < each.size(); ++n) {
      const std::string_view own = std::string_view(names).substr(n * width, width);
      if (trim(own.substr(0, own.find('\0'))) == name) modes[n * count / each.size()] = each[n];
    }
    std::vector<float> values;
    for (const char mode : modes) values.push_back(mode == 'A' || mode == 'D' ? 1 : 0);
    return memory_field({"adjusted", {{profiles}}}, std::move(values));
  }

  /// The adjusted values where a profile has them, else the raw ones, each masked by its own
  /// quality flags.
  FieldPtr best(const FieldPtr& raw) {
    FieldPtr own = checked(raw, raw->name() + "_QC");
    const FieldPtr adjusted = dataset_.find(raw->name() + "_ADJUSTED");
    if (!adjusted || adjusted->grid().axes != raw->grid().axes) return own;
    return io::computed(raw->info(),
                        {is_adjusted(raw->name(), raw->grid().axes[0]),
                         checked(adjusted, adjusted->name() + "_QC"), own},
                        [](std::span<const double> at) { return at[0] == 1 ? at[1] : at[2]; });
  }

  /// Puts `better` in the place of the variable of its name, which becomes NAME_RAW.
  void replace(const FieldPtr& better) {
    FieldPtr& slot = *std::ranges::find(dataset_.variables, better->name(), &Field::name);
    FieldInfo info = slot->info();
    info.name += "_RAW";
    dataset_.auxiliary.push_back(io::redescribed(slot, std::move(info)));
    slot = better;
  }

 private:
  const Container& file_;
  Dataset& dataset_;
};

}  // namespace

void read_argo(const Container& file, Dataset& dataset) {
  const auto variable = [&](std::string_view name) {
    const auto found = std::ranges::find(dataset.variables, name, &Field::name);
    return found == dataset.variables.end() ? nullptr : *found;
  };
  const Grid grid{{dataset.find_axis("N_PROF"), dataset.find_axis("N_LEVELS")}};
  const FieldPtr pressure = variable("PRES");
  if (!pressure || pressure->grid().axes != grid.axes || cell_count(grid.whole()) == 0) return;
  for (const char* name : {"JULD", "LATITUDE", "LONGITUDE"}) {
    if (!variable(name) || variable(name)->grid().axes != std::vector{grid.axes[0]}) return;
  }
  ArgoFile argo(file, dataset);
  std::vector<FieldPtr> needed;
  for (const auto& [name, flags] :
       {std::pair("JULD", "JULD_QC"), {"LATITUDE", "POSITION_QC"}, {"LONGITUDE", "POSITION_QC"}}) {
    needed.push_back(argo.checked(variable(name), flags));
    argo.replace(needed.back());
  }
  needed.push_back(argo.best(pressure));

  std::vector<FieldPtr> measured;
  for (const FieldPtr& raw : std::vector(dataset.variables)) {
    const std::string& name = raw->name();
    if (raw->grid().axes != grid.axes || name.find("_ADJUSTED") != std::string::npos ||
        (raw != pressure && file.schema().resolve(name + "_QC", "") == nullptr))
      continue;
    FieldInfo info = raw->info();
    set_attribute(info, "coordinates", "JULD LATITUDE LONGITUDE PRES");
    // Older files lack these standard names.
    if (name == "TEMP") set_attribute(info, "standard_name", "sea_water_temperature");
    if (name == "PSAL") set_attribute(info, "standard_name", "sea_water_practical_salinity");
    if (name == "PRES") set_attribute(info, "standard_name", "sea_water_pressure");
    std::vector<FieldPtr> inputs = needed;
    inputs.push_back(raw == pressure ? needed.back() : argo.best(raw));
    measured.push_back(io::computed(std::move(info), inputs, [](std::span<const double> at) {
      return std::ranges::any_of(at, [](double v) { return std::isnan(v); }) ? NAN : at.back();
    }));
    argo.replace(measured.back());
    dataset.tell(name,
                 "Argo's adjusted values are used where there are any, and those that its flags "
                 "doubt are missing; NAME_RAW has the stored ones.");
  }
  // The best values are listed first. The versions that they were chosen from can still be found by
  // name.
  std::ranges::stable_partition(measured,
                                [](const FieldPtr& own) { return own->name() != "PRES"; });
  for (const FieldPtr& own : dataset.variables) {
    if (std::ranges::count(measured, own) > 0) continue;
    const bool is_side =
        own->name().find("_ADJUSTED") != std::string::npos || own->name().starts_with("HISTORY_");
    (is_side ? dataset.auxiliary : measured).push_back(own);
  }
  dataset.variables = std::move(measured);
  // Drops the axis's labels, which would be the project's name and don't identify a profile.
  Axis profiles = *grid.axes[0];
  profiles.labels.clear();
  io::replace_axes(dataset, {{"N_PROF", std::make_shared<const Axis>(std::move(profiles))}});
  if (!holds_features(dataset)) dataset.attributes.push_back({"featureType", "trajectoryProfile"});
}

}  // namespace sounder::cf
