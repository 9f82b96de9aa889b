#include "app/derive/derivations.h"

#include <fmt/args.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.h"
#include "core/lang/parser.h"
#include "core/state/formulas.h"
#include "core/state/variables.h"

namespace sounder {
namespace {

using ChoiceKind = Derivation::Choice::Kind;

std::string filled(const char* pattern, const std::vector<std::string>& values) {
  fmt::dynamic_format_arg_store<fmt::format_context> arguments;
  for (const std::string& value : values) arguments.push_back(value);
  return fmt::vformat(pattern, arguments);
}

/// The field that the user is looking at.
std::string current_field(const Document& document) {
  const auto* slice = document.first<SliceState>(is_plain<SliceState>);
  const FieldPtr usual = main_variable(*document.data);
  return slice != nullptr ? slice->variable : usual ? usual->name() : "";
}

FieldPtr velocity(const Dataset& data, bool eastward) {
  const std::vector<std::string_view> names = split(
      eastward ? "u uo uoce uwnd ua u10 uvel vozocrtx" : "v vo voce vwnd va v10 vvel vomecrty",
      ' ');
  return best_variable(data, [&](const Field& field) {
    const std::string_view stated = attribute(field.info().attributes, "standard_name");
    const bool moves = stated.ends_with("_velocity") || stated.ends_with("_wind");
    return (moves && (stated.starts_with(eastward ? "eastward_" : "northward_") ||
                      stated.find(eastward ? "_x_" : "_y_") != std::string_view::npos)) ||
           std::ranges::count(names, to_lower(field.name())) > 0;
  });
}

}  // namespace

const std::vector<std::vector<Derivation>>& derivations() {
  const Derivation::Choice field{"Of", ChoiceKind::field};
  const Derivation::Choice within{"Within", ChoiceKind::within};
  const Derivation::Choice axes{"Over", ChoiceKind::axes};
  const Derivation::Choice period{"By", ChoiceKind::word, "month season year dayofyear"};
  const Derivation::Choice salinity{"Salinity", ChoiceKind::salinity};
  const Derivation::Choice temperature{"Temperature", ChoiceKind::temperature};
  const Derivation::Choice eastward{"Along x", ChoiceKind::eastward};
  const Derivation::Choice northward{"Along y", ChoiceKind::northward};
  static const std::vector<std::vector<Derivation>> all{
      {{"&Average…",
        "Weighted by the cells' own length, area, thickness or duration.",
        "{0}_average",
        "average({0}{1})",
        {field, axes, within}},
       {"&Integral…",
        "The sum of value × the cells' own length, area, thickness or duration.",
        "{0}_integral",
        "integral({0}{1})",
        {field, axes, within}},
       {"&Volume of a Selection…",
        "At each time step; or its area, if it has no levels.",
        "{0}_size",
        "integral({0})",
        {{"Selection", ChoiceKind::selection}}}},
      {{"&Climatology…",
        "One value for each month, season, year or day of the year.",
        "{0}_by_{1}",
        "{2}({0}, by: {1})",
        {field, period, {"Take", ChoiceKind::word, "mean average min max std sum count"}}},
       {"A&nomaly…",
        "Each step less the mean of its month, season, year or day of the year.",
        "{0}_anomaly",
        "anomaly({0}, by: {1})",
        {field, period}},
       {"Area-&Mean Anomaly…",
        "The series of anomalies, averaged over space.",
        "{0}_mean_anomaly",
        "average(anomaly({0}, by: {1}))",
        {field, period, within}}},
      {{"At a &Depth…",
        "Interpolated between the levels above and below.",
        "{0}_at_{1}",
        "on_level({0}, depth({0}), {1})",
        {field, {"Depth (m)", ChoiceKind::text, "100"}}},
       {"On a Densit&y Surface…",
        "Where σ₀ first reaches this value, from the surface down.",
        "{0}_on_{3}",
        "on_level({0}, sigma0({1}, {2}), {3})",
        {{"Of", ChoiceKind::salinity},
         salinity,
         temperature,
         {"σ₀ (kg/m³)", ChoiceKind::text, "27.2"}}},
       {"&Section Along a Track…",
        "Along great circles through these points.",
        "{0}_section",
        "section({0}, \"{1}\")",
        {field, {"lon,lat lon,lat …", ChoiceKind::text, "-60,40 -10,50"}}}},
      {{"Mi&xed-Layer Depth…",
        "Where density is 0.03 kg/m³ above that at 10 m.",
        "mixed_layer_depth",
        "mixed_layer_depth({0}, {1})",
        {salinity, temperature}},
       {"&Buoyancy Frequency N²…",
        "The square of the buoyancy frequency.",
        "N2",
        "n2({0}, {1})",
        {salinity, temperature}},
       {"&Potential Temperature…",
        "The temperature if moved to this pressure.",
        "theta_{2}",
        "potential_temperature({0}, {1}, {2})",
        {salinity, temperature, {"Pressure (dbar)", ChoiceKind::text, "0"}}},
       {"Potential D&ensity…",
        "At this pressure, less 1000 kg/m³.",
        "sigma_{2}",
        "sigma({0}, {1}, {2})",
        {salinity, temperature, {"Pressure (dbar)", ChoiceKind::text, "0"}}},
       {"Diver&gence…",
        "Of a horizontal flow, on the sphere.",
        "divergence",
        "divergence({0}, {1})",
        {eastward, northward}},
       {"V&orticity…",
        "Of a horizontal flow, on the sphere.",
        "vorticity",
        "vorticity({0}, {1})",
        {eastward, northward}}},
      {{"&Regrid…",
        "On another field's cells, levels and dates, or at points.",
        "{0}_regridded",
        "regrid({0}, like: {1}{2})",
        {field,
         {"Like", ChoiceKind::other_field},
         {"Method", ChoiceKind::word, "automatic conservative linear nearest"}}},
       {"&Fill Holes and Coasts…",
        "From the neighbours, up to this many cells away.",
        "{0}_filled",
        "fill({0}, {1})",
        {field, {"Cells", ChoiceKind::text, "3"}}},
       {"Convert &Units…",
        "Such as degC, K, cm/s or km3.",
        "{0}_{1}",
        "convert({0}, \"{1}\")",
        {field, {"To", ChoiceKind::text, "K"}}},
       {"Any Expression…", "Anything in the field language.", "derived", "{0}", {field}}}};
  return all;
}

std::vector<std::string> offered(const Derivation::Choice& choice, const Document& document) {
  const Dataset& data = *document.data;
  const auto named = [](const FieldPtr& field) {
    return std::vector<std::string>{field ? field->name() : ""};
  };
  const auto pair = hydrography(data);
  std::vector<std::string> words;
  switch (choice.kind) {
    case ChoiceKind::field: return {current_field(document)};
    case ChoiceKind::other_field: return {partner_of(current_field(document), data)};
    case ChoiceKind::salinity: return named(pair ? pair->first : nullptr);
    case ChoiceKind::temperature: return named(pair ? pair->second : nullptr);
    case ChoiceKind::eastward: return named(velocity(data, true));
    case ChoiceKind::northward: return named(velocity(data, false));
    case ChoiceKind::within:
    case ChoiceKind::selection:
      for (const Selection& own : document.selections) {
        if (has_meaning(own, data))
          words.insert(own.id == document.active ? words.begin() : words.end(), own.name);
      }
      if (choice.kind == ChoiceKind::within) words.emplace_back("");
      return words;
    case ChoiceKind::word:
      for (const std::string_view word : split(choice.start, ' ')) words.emplace_back(word);
      return words;
    case ChoiceKind::axes:
    case ChoiceKind::text: break;
  }
  return {choice.start};
}

std::string expression_of(const Derivation& derivation, std::vector<std::string> values,
                          const Dataset& data) {
  for (std::size_t n = 0; n < values.size(); ++n) {
    const ChoiceKind kind = derivation.choices[n].kind;
    std::string& value = values[n];
    if (kind <= ChoiceKind::northward) value = as_expression(value, data);
    if (kind == ChoiceKind::selection) value = fmt::format("`{}`", value);
    if (kind == ChoiceKind::within && !value.empty())
      values[0] = fmt::format("`{}` ? {} : null", value, values[0]);
    if (std::string_view(derivation.choices[n].label) == "Method")
      value = value == "automatic" ? "" : fmt::format(", method: \"{}\"", value);
  }
  return filled(derivation.pattern, values);
}

std::string name_of(const Derivation& derivation, std::vector<std::string> values,
                    const Dataset& data) {
  constexpr std::size_t kLongest = 20;
  for (std::string& value : values)
    value.resize(std::min({value.find('('), value.size(), kLongest}));
  return field_name_from(filled(derivation.name, values), data);
}

}  // namespace sounder
