#include "core/data/dataset.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "core/base/text.h"

namespace sounder {

namespace {

/// In the order of `Role`.
constexpr std::array<std::pair<std::string_view, FieldPtr Geometry::*>, 4> kPositions{
    {{":longitude", &Geometry::longitude},
     {":latitude", &Geometry::latitude},
     {":depth", &Geometry::depth},
     {":time", &Geometry::time}}};

bool mentions(std::string_view text, std::string_view name) {
  const auto in_word = [&](std::size_t at) {
    return at < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (auto at = text.find(name); at < text.size(); at = text.find(name, at + 1)) {
    if ((at == 0 || !in_word(at - 1)) && !in_word(at + name.size())) return true;
  }
  return false;
}

/// `name` without the first input's name before it; none if it has no such start.
std::optional<std::string_view> unqualified(const Dataset& data, std::string_view name) {
  const std::size_t dot = name.find('.');
  if (data.inputs.empty() || dot == std::string_view::npos || name.substr(0, dot) != data.inputs[0])
    return std::nullopt;
  const std::string_view rest = name.substr(dot + 1);
  return rest.starts_with(name.substr(0, dot + 1)) ? std::nullopt : std::optional(rest);
}

}  // namespace

FieldPtr Dataset::find(std::string_view name) const {
  for (const auto* fields : {&variables, &auxiliary}) {
    for (const FieldPtr& field : *fields) {
      if (field->name() == name) return field;
    }
  }
  if (cube && name.starts_with('b')) {
    const Index number = parse_integer(name.substr(1)).value_or(0);
    if (number >= 1 && number <= cube->grid().axes[0]->size && band_name(number - 1) == name) {
      return pinned_field(cube, 0, number - 1);
    }
  }
  if (cube) {
    const auto own = own_band_names(*cube->grid().axes[0]);
    if (const auto at = std::ranges::find(own, name); at != own.end())
      return pinned_field(cube, 0, at - own.begin());
  }
  if (const AxisPtr axis = find_axis(name)) return coordinate_field(axis);
  // A variable's positions, which may be computed and have no name in the file: "temp:depth".
  for (const auto& [suffix, part] : kPositions) {
    if (!name.ends_with(suffix)) continue;
    const std::string_view owner = name.substr(0, name.size() - suffix.size());
    for (const FieldPtr& field : variables) {
      if (field->name() == owner) return field->info().geometry.*part;
    }
  }
  const auto plain = unqualified(*this, name);
  return plain ? find(*plain) : nullptr;
}

AxisPtr Dataset::find_axis(std::string_view name) const {
  for (const AxisPtr& axis : axes) {
    if (axis->name == name) return axis;
  }
  if (const auto alias = aliases.find(name); alias != aliases.end())
    return find_axis(alias->second);
  const auto plain = unqualified(*this, name);
  return plain ? find_axis(*plain) : nullptr;
}

std::string_view Dataset::input_of(std::string_view name) const {
  const std::size_t dot = name.find('.');
  for (std::size_t n = 1; dot != std::string_view::npos && n < inputs.size(); ++n) {
    if (name.substr(0, dot) == inputs[n]) return inputs[n];
  }
  return {};
}

std::optional<Role> Dataset::position_role(const Field& field) const {
  for (const FieldPtr& variable : variables) {
    for (std::size_t n = 0; n < kPositions.size(); ++n) {
      const FieldPtr& own = variable->info().geometry.*kPositions.at(n).second;
      if (own && own->id() == field.id()) return static_cast<Role>(n);
    }
  }
  return std::nullopt;
}

Dataset Dataset::part(std::string_view input) const {
  Dataset own = *this;
  std::erase_if(own.variables,
                [&](const FieldPtr& field) { return input_of(field->name()) != input; });
  if (!input.empty()) own.cube = nullptr;
  return own;
}

std::vector<std::string> Dataset::names() const {
  std::vector<std::string> all;
  for (const FieldPtr& field : variables) all.push_back(field->name());
  if (cube) std::ranges::copy(own_band_names(*cube->grid().axes[0]), std::back_inserter(all));
  for (Index i = 0; cube && i < cube->grid().axes[0]->size; ++i) all.push_back(band_name(i));
  for (const FieldPtr& field : auxiliary) all.push_back(field->name());
  for (const AxisPtr& axis : axes) all.push_back(axis->name);
  return all;
}

void Dataset::tell(const std::string& subject, const std::string& notice) {
  notices.push_back(notice);
  notice_subjects.push_back({subject, notice});
}

std::vector<std::string> notices_for(const Dataset& dataset, std::string_view text) {
  std::vector<FieldPtr> used;
  for (const auto* fields : {&dataset.variables, &dataset.auxiliary}) {
    for (const FieldPtr& field : *fields) {
      if (mentions(text, field->name())) used.push_back(field);
    }
  }
  if (used.empty() && !dataset.variables.empty()) used.push_back(dataset.variables[0]);
  // The cube always counts as used, since a text names its bands by number or wavelength and not by
  // the cube's name.
  if (dataset.cube) used.push_back(dataset.cube);
  std::set<std::string> names;
  for (const FieldPtr& field : used) {
    names.insert(field->name());
    for (const AxisPtr& axis : field->grid().axes) names.insert(axis->name);
    for (const auto& [suffix, part] : kPositions) {
      if (const FieldPtr& place = field->info().geometry.*part) names.insert(place->name());
    }
  }
  std::set<std::string> idle;
  for (const auto& [subject, notice] : dataset.notice_subjects) idle.insert(notice);
  for (const auto& [subject, notice] : dataset.notice_subjects) {
    if (names.contains(subject) || mentions(text, subject)) idle.erase(notice);
  }
  std::vector<std::string> kept = dataset.notices;
  std::erase_if(kept, [&](const std::string& notice) { return idle.contains(notice); });
  return kept;
}

std::string scope_error(const Scope& scope, const Dataset& data) {
  for (const auto& [name, range] : scope) {
    const AxisPtr axis = data.find_axis(name);
    if (!axis) return fmt::format("there is no dimension {}", name);
    if (range.end() > axis->size) return fmt::format("{} has no index {}", name, range.end() - 1);
  }
  return "";
}

std::string band_name(Index index) { return "b" + std::to_string(index + 1); }

std::span<const std::string> own_band_names(const Axis& bands) {
  if (attribute(bands.attributes, kBandsNamedBy).empty()) return {};
  return bands.labels;
}

}  // namespace sounder
