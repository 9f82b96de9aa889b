#include "core/io/netcdf/depth.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/data/memory_field.h"
#include "core/io/encoding.h"
#include "core/io/fields.h"
#include "core/io/netcdf/roms.h"

namespace sounder::netcdf {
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

FieldPtr constant(double value) { return memory_field({}, std::vector{value}); }

/// Finds the terms for one field: by `formula_terms`, else by the names that ROMS gives them.
class Terms {
 public:
  Terms(const Dataset& dataset, const FieldIndex& fields, const FieldInfo& info, AxisPtr axis)
      : dataset_(dataset), fields_(fields), info_(info), axis_(std::move(axis)) {}

  bool is_roms() const { return io::is_one_of(axis_->name, "s_rho s_w"); }

  FieldPtr find(std::string_view key, std::string_view roms_names) const {
    const std::string_view named = term(io::attribute(axis_->attributes, "formula_terms"), key);
    if (FieldPtr field = fields_.resolve(named, info_.name)) return field;
    for (const std::string_view name : io::words(is_roms() ? roms_names : "")) {
      if (FieldPtr field = fields_.resolve(name, info_.name)) return field;
      if (FieldPtr field = global(name)) return field;
    }
    return nullptr;
  }

  std::optional<Form> form() const {
    const FieldPtr transform = find("Vtransform", "Vtransform");
    if (transform && transform->grid().rank() == 0 && curve()) {
      const double number = read_values(*transform, {})[0];
      if (number == 1 || number == 2) return number == 1 ? Form::g1 : Form::g2;
    }
    const std::string_view name = io::attribute(axis_->attributes, "standard_name");
    if (name.starts_with("ocean_s_coordinate_g1")) return Form::g1;
    if (name.starts_with("ocean_s_coordinate_g2")) return Form::g2;
    if (name == "ocean_s_coordinate") return Form::s;
    if (name == "ocean_sigma_coordinate") return Form::sigma;
    return std::nullopt;
  }

  FieldPtr curve() const { return find("C", axis_->name == "s_w" ? "Cs_w" : "Cs_r Cs_rho"); }

 private:
  /// ROMS_AGRIF and CROCO keep some terms in global attributes.
  FieldPtr global(std::string_view name) const {
    std::vector<double> values;
    for (const std::string_view word : io::words(io::attribute(dataset_.attributes, name))) {
      values.push_back(parse_number(word).value_or(NAN));
    }
    const bool by_level = name.starts_with("Cs_") || name.starts_with("sc_");
    if (values.empty() || static_cast<Index>(values.size()) != (by_level ? axis_->size : 1))
      return nullptr;
    return by_level ? memory_field({std::string(name), {{axis_}}}, std::move(values))
                    : constant(values[0]);
  }

  const Dataset& dataset_;
  const FieldIndex& fields_;
  const FieldInfo& info_;
  AxisPtr axis_;
};

/// The axes of `grid` that any of `inputs` has.
Grid spanned(const std::vector<FieldPtr>& inputs, const Grid& grid) {
  Grid span;
  for (const AxisPtr& axis : grid.axes) {
    const auto has = [&](const FieldPtr& input) {
      return input->grid().position(axis->name).has_value();
    };
    if (std::any_of(inputs.begin(), inputs.end(), has)) span.axes.push_back(axis);
  }
  return span;
}

FieldPtr depth_on(const Grid& grid, Form form, std::vector<FieldPtr> inputs, io::Notices& notices) {
  if (!inputs[surface] || !io::lies_within(inputs[surface]->grid(), grid)) {
    notices.emplace_back(
        "No sea surface height goes with the levels; depths are for a sea at rest.");
    inputs[surface] = constant(0);
  }
  const auto fits = [&](const FieldPtr& input) { return io::lies_within(input->grid(), grid); };
  if (!std::all_of(inputs.begin(), inputs.end(), fits)) return nullptr;
  FieldInfo info{"depth", spanned(inputs, grid), inputs[floor]->precision(), "depth", "m"};
  return io::computed(std::move(info), std::move(inputs),
                      [form](std::span<const double> terms) { return -height(form, terms); });
}

}  // namespace

FieldPtr true_depth(const Dataset& dataset, const FieldIndex& fields, const FieldInfo& info,
                    io::Notices& notices) {
  const AxisPtr axis = info.grid.find(Role::z);
  if (!axis || info.grid.rank() < 2) return nullptr;
  const Terms terms(dataset, fields, info, axis);
  const std::optional<Form> form = terms.form();
  if (!form && !terms.is_roms() && io::attribute(axis->attributes, "formula_terms").empty())
    return nullptr;

  std::vector<FieldPtr> inputs{terms.find(form == Form::sigma ? "sigma" : "s",
                                          axis->name == "s_w" ? "s_w sc_w" : "s_rho sc_r"),
                               terms.find("eta", "zeta"), terms.find("depth", "h")};
  if (form != Form::sigma) inputs.push_back(terms.find("depth_c", "hc"));
  if (form == Form::g1 || form == Form::g2) inputs.push_back(terms.curve());
  if (form == Form::s)
    inputs.insert(inputs.end(), {terms.find("a", "theta_s"), terms.find("b", "theta_b")});

  FieldPtr depth;
  if (form && std::count(inputs.begin(), inputs.end(), nullptr) == (inputs[surface] ? 0 : 1) &&
      io::is_one_of(io::squeeze(inputs[floor]->info().units), " m meter meters metre metres")) {
    const Grid& sea_floor = inputs[floor]->grid();
    if (io::lies_within(sea_floor, info.grid)) {
      depth = depth_on(info.grid, *form, inputs, notices);
    } else if (from_rho_points(inputs[floor], info.grid)) {
      Grid rho = info.grid;
      std::copy(sea_floor.axes.end() - 2, sea_floor.axes.end(), rho.axes.end() - 2);
      depth = depth_on(rho, *form, inputs, notices);
      if (depth) depth = from_rho_points(depth, info.grid);
    }
  }
  if (!depth) {
    notices.push_back(
        fmt::format("True depths or heights can't be computed from the formula terms "
                    "of {}; its levels are shown.",
                    axis->name));
  }
  return depth;
}

}  // namespace sounder::netcdf
