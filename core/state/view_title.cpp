#include "core/state/view_title.h"

#include <fmt/ranges.h>

#include "core/base/error.h"
#include "core/geo/graticule.h"
#include "core/io/time/step_names.h"
#include "core/io/time/time_match.h"
#include "core/io/unit_symbols.h"
#include "core/lang/parser.h"
#include "core/state/planes.h"

namespace sounder {
namespace {

/// Gives "" where the state names no field.
struct Titler {
  const Document& document;

  std::string operator()(const SliceState& slice) const {
    if (slice.block == 0 && slice.composite)
      return fmt::format("{} of {}", slice.hsv ? "HSV" : "RGB", fmt::join(slice.channels, ", "));
    if (slice.variable.empty()) return "";
    if (!slice.track.empty()) return "Section of " + slice.variable;
    return (slice.block == 0 ? "" : "Program on ") + slice.variable + position_of(slice);
  }
  std::string operator()(const ScatterState& plot) const { return pair(plot.x, plot.y); }
  std::string operator()(const HistogramState& plot) const {
    if (plot.isopycnals && !plot.y.empty()) return "Temperature–salinity diagram";
    return after("Histogram of ", plot.y.empty() ? plot.x : pair(plot.x, plot.y));
  }
  std::string operator()(const ProfileState& profile) const {
    return followed(profile).empty() ? "" : followed(profile) + " at the clicked cell";
  }
  std::string operator()(const SeriesState& series) const {
    constexpr std::array kSummaries{"Average of ", "Integral of ", "Extent of "};
    return after(kSummaries.at(static_cast<int>(series.summary)), followed(series));
  }
  std::string operator()(const IsosurfaceState& surface) const {
    if (surface.variable.empty()) return "";
    return (surface.level ? fmt::format("{} = {:g}", surface.variable, *surface.level)
                          : "Isosurface of " + surface.variable) +
           after(", coloured by ", surface.color);
  }
  std::string operator()(const VolumeState& volume) const {
    return after("Volume of ", volume.variable);
  }
  std::string operator()(const SpectraState& /*spectra*/) const { return ""; }
  std::string operator()(const CorrelationState& heatmap) const {
    constexpr std::size_t kMostNamed = 3;
    if (heatmap.variables.size() > kMostNamed)
      return fmt::format("Correlation of {} fields", heatmap.variables.size());
    return after("Correlation of ", fmt::format("{}", fmt::join(heatmap.variables, ", ")));
  }
  std::string operator()(const LagState& lags) const {
    return after("Lags against ", lags.reference);
  }

  static std::string after(const std::string& words, const std::string& subject) {
    return subject.empty() ? "" : words + subject;
  }

  static std::string pair(const std::string& x, const std::string& y) {
    return x.empty() || y.empty() ? "" : y + " against " + x;
  }

  template <class State>
  std::string followed(const State& state) const {
    const SliceState* slice = followed_slice(document, state.follows);
    return state.variable.empty() && slice != nullptr ? slice->variable : state.variable;
  }

  std::string position_of(const SliceState& slice) const {
    try {
      const Grid grid = parse_expression(slice.variable, *document.data)->grid;
      const Grid shown = shown_axes(grid, slice);
      if (shown.rank() == 0) return "";
      Cells cells{grid, grid.whole()};
      for (std::size_t d = 0; d < grid.axes.size(); ++d) {
        const AxisPtr& axis = grid.axes[d];
        if (!shown.position(axis->name))
          cells.box[d] = {document.index(*axis), std::min<Index>(axis->size, 1)};
      }
      return at_position(describe_position(cells));
    } catch (const UsageError&) {
      return "";  // the view itself says what is wrong
    } catch (const DataError&) {
      return "";
    }
  }
};

}  // namespace

std::string view_title(const Document& document, const View& view) {
  if (!view.title.empty()) return view.title;
  const std::string title = document.data ? std::visit(Titler{document}, view.state) : "";
  return title.empty() ? kind_of(view.state).title : title;
}

std::string describe_position(const Cells& cells) {
  std::string text;
  for (std::size_t d = 0; d < cells.box.size(); ++d) {
    if (cells.box[d].count != 1) continue;
    const Axis& axis = *cells.grid.axes[d];
    const Index i = cells.box[d].begin;
    if (!text.empty()) text += ", ";
    if (is_longitude(axis)) {
      text += format_longitude(axis.value(i), 0.01);
    } else if (is_latitude(axis)) {
      text += format_latitude(axis.value(i), 0.01);
    } else {
      const bool telling = !axis.units.empty() && (axis.role == Role::z || axis.role >= Role::time);
      const bool dated = (axis.role == Role::time && !axis.labels.empty()) || counts_months(axis);
      std::string step = step_name(axis, i);
      if (step.ends_with(" " + axis.units))
        step = step.substr(0, step.size() - axis.units.size()) + typeset_units(axis.units);
      text += (telling || dated ? "" : axis.name + " ") + step;
    }
  }
  return text;
}

std::string at_position(const std::string& position) {
  if (position.empty()) return "";
  for (int month = 1; month <= 12; ++month) {
    if (position.starts_with(name_of_month(month))) return " in " + position;
  }
  return " at " + position;
}

}  // namespace sounder
