#include <fmt/ranges.h>

#include <algorithm>

#include "app/cli/call.h"
#include "core/io/quality_flags.h"
#include "core/state/kept_range.h"

namespace sounder::cli {
namespace {

Json attributes_of(const std::vector<Attribute>& attributes) {
  Json object = Json::object();
  for (const Attribute& attribute : attributes) object[attribute.name] = attribute.value;
  return object;
}

Json describe_axis(const Axis& axis, const Scope& cuts) {
  const Range range = kept_range(cuts, axis);
  const auto at = [&](Index i) -> Json {
    if (range.count == 0) return nullptr;
    if (axis.role == Role::time && !axis.labels.empty()) return axis.labels[i];
    return axis.value(i);
  };
  return {{"name", axis.name},   {"role", role_name(axis.role)}, {"size", range.count},
          {"units", axis.units}, {"first", at(range.begin)},     {"last", at(range.end() - 1)}};
}

Json describe_variable(const FieldInfo& info, const Scope& cuts) {
  Json dims = Json::array();
  Json shape = Json::array();
  for (const AxisPtr& axis : info.grid.axes) {
    dims.push_back(axis->name);
    shape.push_back(kept_range(cuts, *axis).count);
  }
  const std::optional<SeawaterKind> kind = kind_of(info);
  return {{"name", info.name},
          {"dims", dims},
          {"shape", shape},
          {"units", info.units},
          {"long_name", info.long_name},
          {"kind", kind ? Json(kind_name(*kind)) : Json()},
          {"attributes", attributes_of(info.attributes)}};
}

std::string cell_text(const Json& value) {
  if (value.is_string()) return value;
  if (value.is_number_float()) return fmt::format("{:.7g}", value.get<double>());
  if (!value.is_array()) return value.is_null() ? "" : value.dump();
  std::vector<std::string> parts;
  for (const Json& part : value) parts.push_back(cell_text(part));
  return fmt::format("{}", fmt::join(parts, " × "));
}

void print_table(const std::string& title, const Json& objects,
                 const std::vector<std::string>& keys) {
  std::vector<std::vector<std::string>> rows{keys};
  rows[0][0] = title;
  for (const Json& object : objects) {
    rows.emplace_back();
    for (const std::string& key : keys) rows.back().push_back(cell_text(object[key]));
  }
  std::vector<std::size_t> widths(keys.size());
  for (const auto& row : rows) {
    for (std::size_t c = 0; c + 1 < keys.size(); ++c)
      widths[c] = std::max(widths[c], row[c].size() + 2);
  }
  for (const auto& row : rows) {
    for (std::size_t c = 0; c + 1 < keys.size(); ++c) fmt::print("{:<{}}", row[c], widths[c]);
    fmt::print("{}\n", row.back());
  }
}

void run_info(const Arguments& arguments) {
  arguments.refuse({"--where", "--lasso"}, "has no meaning for info");
  Call call(arguments);
  const Dataset& data = call.data();
  const Scope& cuts = call.document().cuts;
  Json result{{"variables", Json::array()},
              {"axes", Json::array()},
              {"notices", data.notices},
              {"auxiliary", Json::array()},
              {"attributes", attributes_of(data.attributes)}};
  for (const FieldPtr& field : data.variables)
    result["variables"].push_back(describe_variable(field->info(), cuts));
  for (const FieldPtr& field : data.auxiliary)
    result["auxiliary"].push_back(describe_variable(field->info(), cuts));
  for (const AxisPtr& axis : data.axes) result["axes"].push_back(describe_axis(*axis, cuts));
  std::map<std::string, std::vector<std::string>> flags;
  for (const io::QualityFlag& flag : io::quality_flags(data))
    flags[flag.variable].push_back(flag.meaning);
  result["flags"] = flags;
  if (call.wants_json()) {
    call.print(result);
    return;
  }
  std::vector<std::string> columns{"name", "dims", "shape", "units", "long_name"};
  if (std::ranges::any_of(data.variables,
                          [](const FieldPtr& own) { return kind_of(own->info()).has_value(); }))
    columns.insert(columns.end() - 1, "kind");
  print_table("variable", result["variables"], columns);
  fmt::print("\n");
  print_table("axis", result["axes"], {"name", "role", "size", "first", "last", "units"});
  for (const auto& [variable, meanings] : flags)
    fmt::print("\nflags of {}\n{}\n", variable, fmt::join(meanings, ", "));
  if (!data.notices.empty()) fmt::print("\nnotices\n- {}\n", fmt::join(data.notices, "\n- "));
}

}  // namespace

Subcommand info_command() {
  return {"info", "List variables, axes and what was assumed in reading", {}, run_info};
}

}  // namespace sounder::cli
