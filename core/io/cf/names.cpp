#include "core/io/cf/names.h"

#include "core/base/text.h"
#include "core/io/cf/container.h"

namespace sounder::cf {
namespace {

/// "a/b/" of "a/b/name" or of "a/b/c/".
std::string_view enclosing(std::string_view path) {
  if (path.ends_with('/')) path.remove_suffix(1);
  return path.substr(0, path.rfind('/') + 1);
}

}  // namespace

std::string_view bare_name(std::string_view name) { return name.substr(name.rfind('/') + 1); }

std::string_view group_of(std::string_view name) { return name.substr(0, name.rfind('/') + 1); }

std::vector<std::string> candidate_names(std::string_view reference, std::string_view from) {
  if (reference.empty()) return {};
  if (reference.starts_with('/')) return {std::string(reference.substr(1))};
  std::string_view group = enclosing(from);
  if (reference.starts_with("./")) reference.remove_prefix(2);
  for (; reference.starts_with("../"); reference.remove_prefix(3)) group = enclosing(group);
  std::vector<std::string> names;
  for (;; group = enclosing(group)) {
    names.push_back(std::string(group).append(reference));
    if (group.empty()) return names;
  }
}

std::string_view term(std::string_view terms, std::string_view key) {
  const std::vector<std::string_view> pieces = split(terms, ':');
  for (std::size_t i = 0; i + 1 < pieces.size(); ++i) {
    if (pieces[i].substr(pieces[i].find_last_of(" ,\t\n") + 1) != key) continue;
    return pieces[i + 1].substr(0, pieces[i + 1].find_first_of(" ,\t\n"));
  }
  return {};
}

const Variable* Schema::resolve(std::string_view reference, std::string_view from) const {
  for (const std::string& name : candidate_names(reference, from)) {
    if (const auto found = positions.find(name); found != positions.end()) {
      return &variables[found->second];
    }
  }
  return nullptr;
}

FieldIndex::FieldIndex(const Dataset& dataset) {
  for (const auto* fields : {&dataset.variables, &dataset.auxiliary}) {
    for (const FieldPtr& field : *fields) fields_.emplace(field->name(), field);
  }
  for (const AxisPtr& axis : dataset.axes) {
    if (!axis->values.empty()) fields_.emplace(axis->name, coordinate_field(axis));
  }
}

FieldPtr FieldIndex::resolve(std::string_view reference, std::string_view from) const {
  for (const std::string& name : candidate_names(reference, from)) {
    if (const auto found = fields_.find(name); found != fields_.end()) return found->second;
  }
  return nullptr;
}

}  // namespace sounder::cf
