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

/// A level's height above the sea's surface. It is linear in `s` and in the stretching curve `c`,
/// so their steps from one interface to the next give a layer's thickness.
template <Form form>
double above_surface(double s, double c, double eta, double h, double hc) {
  if constexpr (form == Form::sigma) return s * (h + eta);
  if constexpr (form == Form::g2) return (eta + h) * (hc * s + h * c) / (hc + h);
  const double at_rest = hc * s + (h - hc) * c;
  return form == Form::g1 ? at_rest + eta * at_rest / h : at_rest + eta * s;
}

/// The formula for a depth or, if `of_steps`, a thickness. It takes the terms up to `stretching`,
/// and multiplies `surface`, `floor` and `critical` by `scales`.
template <Form form, bool of_steps>
io::Formula length_formula(std::array<double, 3> scales) {
  return [scales](std::span<const double> at) {
    // Dry cells have no surface, but their corners are still needed to draw their neighbours.
    const double eta = (std::isnan(at[surface]) ? 0 : at[surface]) * scales[0];
    const double height =
        form == Form::sigma ? above_surface<form>(at[level], 0, eta, at[floor] * scales[1], 0)
                            : above_surface<form>(at[level], at[stretching], eta,
                                                  at[floor] * scales[1], at[critical] * scales[2]);
    return of_steps ? std::abs(height) : -(eta + height);
  };
}

template <bool of_steps>
io::Formula length_formula(Form form, std::array<double, 3> scales) {
  if (form == Form::sigma) return length_formula<Form::sigma, of_steps>(scales);
  if (form == Form::s) return length_formula<Form::s, of_steps>(scales);
  if (form == Form::g1) return length_formula<Form::g1, of_steps>(scales);
  return length_formula<Form::g2, of_steps>(scales);
}

std::optional<Form> form_of(const Axis& axis) {
  const std::string_view name = attribute(axis.attributes, "standard_name");
  if (name.starts_with("ocean_s_coordinate_g1")) return Form::g1;
  if (name.starts_with("ocean_s_coordinate_g2")) return Form::g2;
  if (name.starts_with("ocean_s_coordinate")) return Form::s;
  if (name == "ocean_sigma_coordinate") return Form::sigma;
  return std::nullopt;
}

/// The fields of a formula, indexed by `Term`. Absent ones are null.
using Terms = std::vector<FieldPtr>;

Terms find_terms(Form form, const std::vector<Attribute>& attributes, const FieldIndex& fields,
                 std::string_view from) {
  const std::string_view keys = form == Form::sigma ? "sigma eta depth"
                                : form == Form::s   ? "s eta depth depth_c a b"
                                                    : "s eta depth depth_c C";
  Terms terms;
  for (const std::string_view key : io::words(keys))
    terms.push_back(fields.resolve(term(attribute(attributes, "formula_terms"), key), from));
  return terms;
}

bool all_lie_on(const Grid& grid, const Terms& terms) {
  return std::ranges::all_of(
      terms, [&](const FieldPtr& own) { return own && io::lies_within(own->grid(), grid); });
}

/// With the stretching curve in place of the two parameters that `Form::s` has for it.
Terms with_curve(const Grid& grid, Form form, Terms terms) {
  if (form != Form::s) return terms;
  terms[stretching] = io::derived(
      "stretching", {"stretching", grid, Precision::f64},
      {terms[level], terms[stretching], terms[theta_b]}, [](std::span<const double> at) {
        const double s = at[0];
        const double a = at[1];
        const double b = at[2];
        return a == 0 ? s
                      : (1 - b) * std::sinh(a * s) / std::sinh(a) +
                            b * (std::tanh(a * (s + 0.5)) / (2 * std::tanh(a / 2)) - 0.5);
      });
  terms.pop_back();
  return terms;
}

/// The depth of the levels in metres; or the thickness of layers, if `terms` has their steps. Null
/// unless the floor is a length.
template <bool of_steps>
FieldPtr length_on(const Grid& grid, Form form, const Terms& terms) {
  const auto metres = [&](Term which, double otherwise) -> std::optional<double> {
    const std::string_view units = which < terms.size() ? terms[which]->info().units.c_str() : "";
    return units.empty() ? otherwise : in_metres(units);
  };
  const std::optional<double> unit = metres(floor, 1);
  if (!unit) return nullptr;
  const std::array<double, 3> scales{metres(surface, *unit).value_or(*unit), *unit,
                                     metres(critical, *unit).value_or(*unit)};
  const std::string name = of_steps ? "thickness" : "depth";
  return io::derived(fmt::format("{} {}", name, static_cast<int>(form)),
                     {name, grid, terms[floor]->precision(), name, "m"}, terms,
                     length_formula<of_steps>(form, scales));
}

/// The terms of the interfaces below and above each level. Only the terms that differ from the
/// level's are set.
using Interfaces = std::array<Terms, 2>;

std::optional<Interfaces> interfaces_from_bounds(Form form, const Axis& axis,
                                                 const FieldIndex& fields, std::string_view from) {
  const FieldPtr bounds = fields.resolve(attribute(axis.attributes, "bounds"), from);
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

/// Finds the interfaces on a second axis whose levels alternate with the first's, as ROMS's s_w
/// does with s_rho. Either may be a subset. A level at the surface or the floor is its own
/// interface on that side.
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

FieldPtr thickness_between(Interfaces sides, Form form, const Terms& stated, const Grid& grid) {
  for (Terms& side : sides) {
    for (std::size_t n = 0; n < side.size(); ++n) {
      if (!side[n]) side[n] = stated[n];
    }
    if (!all_lie_on(grid, side)) return nullptr;
    side = with_curve(grid, form, side);
  }
  Terms terms = with_curve(grid, form, stated);
  const Term curve = form == Form::sigma ? level : stretching;
  // A level stands in for an interface that is missing.
  const auto step = [&](Term own, Term other) {
    return io::derived("step between interfaces", {"step", grid, Precision::f64},
                       {terms[own], sides[0][own], sides[0][other], sides[1][own], sides[1][other]},
                       [](std::span<const double> at) {
                         return (std::isnan(at[1] + at[2]) ? at[0] : at[1]) -
                                (std::isnan(at[3] + at[4]) ? at[0] : at[3]);
                       });
  };
  const FieldPtr level_step = step(level, curve);
  terms[curve] = step(curve, level);
  terms[level] = level_step;
  return length_on<true>(grid, form, terms);
}

}  // namespace

bool follows_sea_floor(const Axis& axis) {
  return attribute(axis.attributes, "standard_name").starts_with("ocean_") ||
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
  info.geometry.depth =
      all_lie_on(info.grid, terms)
          ? length_on<false>(info.grid, *form, with_curve(info.grid, *form, terms))
          : nullptr;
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
  if (sides)
    info.geometry.thickness = thickness_between(std::move(*sides), *form, terms, info.grid);
}

}  // namespace sounder::cf
