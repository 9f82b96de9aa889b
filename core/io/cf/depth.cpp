#include "core/io/cf/depth.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/data/memory_field.h"
#include "core/data/units.h"
#include "core/io/fields.h"

namespace sounder::cf {
namespace {

enum class Form : std::uint8_t { sigma, s, g1, g2 };

/// The formulas' arguments, in the order in which they are passed.
enum Term : std::uint8_t { level, surface, floor, critical, stretching, theta_b };

/// Height above the datum. For `Form::s`, `stretching` is the surface control parameter.
double height(Form form, std::span<const double> terms) {
  const double s = terms[level];
  // Dry cells have no surface, but their corners are still needed to draw their neighbours.
  const double eta = std::isnan(terms[surface]) ? 0 : terms[surface];
  const double h = terms[floor];
  if (form == Form::sigma) return eta + s * (h + eta);
  const double hc = terms[critical];
  double c = terms[stretching];
  if (form == Form::g2) return eta + (eta + h) * (hc * s + h * c) / (hc + h);
  if (form == Form::g1) {
    const double at_rest = hc * s + (h - hc) * c;
    return at_rest + eta * (1 + at_rest / h);
  }
  const double a = terms[stretching];
  const double b = terms[theta_b];
  c = a == 0 ? s
             : (1 - b) * std::sinh(a * s) / std::sinh(a) +
                   b * (std::tanh(a * (s + 0.5)) / (2 * std::tanh(a / 2)) - 0.5);
  return eta * (1 + s) + hc * s + (h - hc) * c;
}

std::optional<Form> form_of(const Axis& axis) {
  const std::string_view name = io::attribute(axis.attributes, "standard_name");
  if (name.starts_with("ocean_s_coordinate_g1")) return Form::g1;
  if (name.starts_with("ocean_s_coordinate_g2")) return Form::g2;
  if (name.starts_with("ocean_s_coordinate")) return Form::s;
  if (name == "ocean_sigma_coordinate") return Form::sigma;
  return std::nullopt;
}

/// By `Term`. Those that aren't there are null.
using Terms = std::vector<FieldPtr>;

Terms find_terms(Form form, const std::vector<Attribute>& attributes, const FieldIndex& fields,
                 std::string_view from) {
  const std::string_view keys = form == Form::sigma ? "sigma eta depth"
                                : form == Form::s   ? "s eta depth depth_c a b"
                                                    : "s eta depth depth_c C";
  Terms terms;
  for (const std::string_view key : io::words(keys))
    terms.push_back(fields.resolve(term(io::attribute(attributes, "formula_terms"), key), from));
  return terms;
}

/// Null unless all terms lie on the grid.
FieldPtr depth_on(const Grid& grid, Form form, const Terms& terms) {
  const auto fits = [&](const FieldPtr& own) { return own && io::lies_within(own->grid(), grid); };
  if (!std::ranges::all_of(terms, fits)) return nullptr;
  const auto metres = [&](Term which, double otherwise) -> std::optional<double> {
    const std::string_view units = which < terms.size() ? terms[which]->info().units.c_str() : "";
    return units.empty() ? otherwise : in_metres(units);
  };
  const std::optional<double> unit = metres(floor, 1);
  if (!unit) return nullptr;
  const std::array<double, 3> scales{metres(surface, *unit).value_or(*unit), *unit,
                                     metres(critical, *unit).value_or(*unit)};
  return io::derived(fmt::format("depth {}", static_cast<int>(form)),
                     {"depth", grid, terms[floor]->precision(), "depth", "m"}, terms,
                     [form, scales](std::span<const double> stated) {
                       std::array<double, theta_b + 1> own{};
                       std::ranges::copy(stated, own.begin());
                       for (std::size_t n = 0; n < scales.size(); ++n)
                         own[surface + n] *= scales[n];
                       return -height(form, own);
                     });
}

/// The terms of the interfaces below and above each level. They have only those that differ.
using Interfaces = std::array<Terms, 2>;

std::optional<Interfaces> interfaces_from_bounds(Form form, const Axis& axis,
                                                 const FieldIndex& fields, std::string_view from) {
  const FieldPtr bounds = fields.resolve(io::attribute(axis.attributes, "bounds"), from);
  const auto is_pairs = [&](const FieldPtr& field) {
    return field && field->grid().rank() == 2 && field->grid().axes[0]->name == axis.name &&
           field->grid().axes[1]->size == 2;
  };
  const Terms stated = bounds ? find_terms(form, bounds->info().attributes, fields, from) : Terms();
  const bool has_curve = form == Form::g1 || form == Form::g2;
  if (!is_pairs(bounds) || (has_curve && !is_pairs(stated[stretching]))) return std::nullopt;
  Interfaces found{Terms(stated.size()), Terms(stated.size())};
  for (const Index side : {0, 1}) {
    found[side][level] = pinned_field(bounds, 1, side);
    if (has_curve) found[side][stretching] = pinned_field(stated[stretching], 1, side);
  }
  return found;
}

/// From a second axis whose levels alternate with the first's, as ROMS's s_w does with s_rho.
/// Either may be a subset. A level at the surface or the floor is its own interface on that side.
std::optional<Interfaces> interfaces_from_axis(const AxisPtr& axis, const Terms& own,
                                               const Terms& other) {
  constexpr Index kMostLevels = 1 << 12;
  const auto is_list = [](const FieldPtr& field) {
    return field && field->grid().rank() == 1 && field->grid().axes[0]->size <= kMostLevels;
  };
  if (!is_list(own[level]) || !is_list(other[level])) return std::nullopt;
  const std::vector<double> levels = read_values(*own[level], own[level]->grid().whole());
  const std::vector<double> edges = read_values(*other[level], other[level]->grid().whole());
  std::array<std::vector<Index>, 2> nearest;
  for (const double s : levels) {
    Index below = -1;
    Index above = -1;
    for (Index k = 0; k < std::ssize(edges); ++k) {
      if (edges[k] < s && (below < 0 || edges[k] > edges[below])) below = k;
      if (edges[k] > s && (above < 0 || edges[k] < edges[above])) above = k;
    }
    const bool shares_cell = !nearest[0].empty() && nearest[0].back() == below;
    if (shares_cell || (below < 0 && s > -1 + 1e-6) || (above < 0 && s < -1e-6))
      return std::nullopt;
    nearest[0].push_back(below);
    nearest[1].push_back(above);
  }
  Interfaces found{Terms(own.size()), Terms(own.size())};
  for (std::size_t n = 0; n < own.size(); ++n) {
    if (!own[n]->grid().position(axis->name)) continue;
    if (!other[n] || other[n]->grid().axes != other[level]->grid().axes) return std::nullopt;
    for (const Index side : {0, 1}) found[side][n] = io::picked(other[n], 0, axis, nearest[side]);
  }
  return found;
}

FieldPtr thickness_between(Interfaces sides, Form form, const Terms& terms, const FieldInfo& info) {
  std::vector<FieldPtr> depths;
  for (Terms& side : sides) {
    for (std::size_t n = 0; n < side.size(); ++n) {
      if (!side[n]) side[n] = terms[n];
    }
    depths.push_back(depth_on(info.grid, form, side));
    if (!depths.back()) return nullptr;
  }
  depths.push_back(info.geometry.depth);
  return io::derived(
      "layer", {"thickness", info.grid, depths[0]->precision(), "thickness", "m"}, depths,
      [](std::span<const double> at) {
        return std::abs((std::isnan(at[0]) ? at[2] : at[0]) - (std::isnan(at[1]) ? at[2] : at[1]));
      });
}

}  // namespace

bool follows_sea_floor(const Axis& axis) {
  return io::attribute(axis.attributes, "standard_name").starts_with("ocean_") ||
         axis.name == "s_rho" || axis.name == "s_w";
}

void set_true_depth(const Dataset& dataset, const FieldIndex& fields, FieldInfo& info,
                    io::Notices& notices) {
  const AxisPtr axis = info.grid.find(Role::z);
  const std::optional<Form> form = axis ? form_of(*axis) : std::nullopt;
  if (!form || info.grid.rank() < 2) return;
  Terms terms = find_terms(*form, axis->attributes, fields, info.name);
  if (!terms[level] && !axis->values.empty()) terms[level] = coordinate_field(axis);
  static const FieldPtr zero = memory_field({}, std::vector{0.0});
  const bool at_rest = !terms[surface] || !io::lies_within(terms[surface]->grid(), info.grid);
  if (at_rest) terms[surface] = zero;
  info.geometry.depth = depth_on(info.grid, *form, terms);
  if (!info.geometry.depth) return;
  if (at_rest)
    notices.emplace_back(
        "No sea surface height goes with the levels; depths are for a sea at rest.");

  std::optional<Interfaces> sides = interfaces_from_bounds(*form, *axis, fields, info.name);
  for (const AxisPtr& other : dataset.axes) {
    if (sides || other == axis || form_of(*other) != form) continue;
    Terms its = find_terms(*form, other->attributes, fields, info.name);
    if (!its[level] && !other->values.empty()) its[level] = coordinate_field(other);
    sides = interfaces_from_axis(axis, terms, its);
  }
  if (sides) info.geometry.thickness = thickness_between(std::move(*sides), *form, terms, info);
}

}  // namespace sounder::cf
