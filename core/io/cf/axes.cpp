#include "core/io/cf/axes.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/base/text.h"
#include "core/data/units.h"
#include "core/io/cf/coordinate.h"
#include "core/io/cf/dates.h"
#include "core/io/cf/names.h"
#include "core/io/cf/roles.h"
#include "core/io/encoding.h"
#include "core/io/time/time_axis.h"

namespace sounder::cf {
namespace {

using Kind = Variable::Kind;

struct AxisDraft {
  Axis axis;
  RoleGuess guess;
  /// The variables with one value, or one text, for each index.
  std::vector<const Variable*> along;
  const Variable* coordinate = nullptr;
  const Variable* labels = nullptr;
  std::vector<double> values;
  /// Some variable has this dimension and another.
  bool gridded = false;
  /// It is a dimension of 2-D longitudes and latitudes.
  bool located = false;
  /// Its indices are separate points, whose dates make no series even if they are in order.
  bool lists_points = false;
};

/// The role of a variable that may stand in for a missing coordinate variable. The evidence must
/// be firmer than for a coordinate, or a measured pressure would become an axis.
Role stand_in_role(const Variable& variable) {
  if (variable.kind != Kind::number) return Role::other;
  if (is_longitude(variable.name, variable.attributes)) return Role::x;
  if (is_latitude(variable.name, variable.attributes)) return Role::y;
  if (holds_dates(variable.name, variable.attributes)) return Role::time;
  const RoleGuess guess = guess_role(variable.name, variable.attributes);
  const std::string name = to_lower(bare_name(variable.name));
  const bool firm = guess.evidence == RoleGuess::axis || name.starts_with("wave") ||
                    variable.text("standard_name").ends_with("wavelength") ||
                    io::is_one_of(name, "depth time ocean_time scrum_time");
  return firm ? guess.role : Role::other;
}

/// CAM and its kin keep the time of day apart from a `date` of the form YYYYMMDD.
std::vector<double> stand_in_values(const Variable& variable, const AxisDraft& draft,
                                    CoordinateReader& reader) {
  std::vector<double> values = reader.values(variable);
  for (const Variable* other : draft.along) {
    if (bare_name(variable.name) != "date" || bare_name(other->name) != "datesec") continue;
    const std::vector<double> seconds = reader.values(*other);
    for (std::size_t i = 0; i < std::min(seconds.size(), values.size()); ++i)
      values[i] += seconds[i] / kSecondsPerDay;
  }
  return values;
}

/// Finds ocean_time(time), lat(y) or EMIT's sensor_band_parameters/wavelengths(bands).
void find_stand_in(AxisDraft& draft, CoordinateReader& reader) {
  std::map<Role, const Variable*> candidates;
  for (const Variable* variable : draft.along) {
    const Role role = stand_in_role(*variable);
    const bool better = role == Role::band
                            ? to_lower(bare_name(variable->name)).starts_with("wave")
                            : io::is_one_of(bare_name(variable->name), "time ocean_time");
    if (role != Role::other && (!candidates.contains(role) || better)) candidates[role] = variable;
  }
  Role role = draft.guess.role;
  if (role == Role::other && draft.lists_points) return;
  const bool track = candidates.contains(Role::x) && candidates.contains(Role::y);
  if (role == Role::other && candidates.size() == 1 && draft.gridded)
    role = candidates.begin()->first;
  if (role == Role::other && candidates.contains(Role::time) && !draft.gridded) role = Role::time;
  if (!candidates.contains(role) || (track && role != Role::time)) return;
  Axis trial;
  trial.values = stand_in_values(*candidates[role], draft, reader);
  const bool may_wander = role == Role::band || role == Role::x;
  if (trial.values.empty() || (!may_wander && !trial.is_monotonic())) return;
  draft.coordinate = candidates[role];
  draft.guess = {role, RoleGuess::units};
  draft.values = std::move(trial.values);
}

/// Takes the dates from another variable if a time axis's coordinate holds no dates, as with NEMO's
/// time_counter, or holds the dates at which forecasts began.
void find_true_dates(AxisDraft& draft, CoordinateReader& reader) {
  const auto merit = [](const Variable* variable) {
    if (variable == nullptr || variable->kind != Kind::number ||
        !holds_dates(variable->name, variable->attributes)) {
      return 0;
    }
    const std::string_view standard = variable->text("standard_name");
    if (standard == "forecast_reference_time") return 1;
    return standard == "time" || bare_name(variable->name) == "valid_time" ? 3 : 2;
  };
  const int own = merit(draft.coordinate);
  if (draft.guess.role != Role::time || own > 1 || draft.along.empty()) return;
  const Variable* best = *std::ranges::max_element(draft.along, {}, merit);
  if (merit(best) <= 2 * own) return;
  Axis trial;
  trial.values = stand_in_values(*best, draft, reader);
  if (trial.values.empty() || !trial.is_monotonic()) return;
  draft.coordinate = best;
  draft.values = std::move(trial.values);
}

/// Whether a text variable that is not its dimension's namesake still names the indices.
bool names_indices(const Variable& variable) {
  const std::string name = to_lower(bare_name(variable.name));
  return !variable.text("cf_role").empty() || name == "times" || name == "xtime" ||
         name.find("name") != std::string::npos || name.find("label") != std::string::npos;
}

void find_coordinate(AxisDraft& draft, const Dimension& dimension, CoordinateReader& reader) {
  for (const Variable* variable : draft.along) {
    const bool same_name = bare_name(variable->name) == bare_name(dimension.path);
    const Variable*& slot = variable->kind == Kind::number ? draft.coordinate : draft.labels;
    const bool fits = same_name || (variable->kind != Kind::number && names_indices(*variable));
    if (variable->name == dimension.path || (slot == nullptr && fits)) {
      slot = variable;
    }
  }
  if (draft.coordinate != nullptr) {
    draft.guess = guess_role(dimension.name, draft.coordinate->attributes);
    draft.values = reader.values(*draft.coordinate);
  } else {
    draft.guess = guess_role(dimension.name, {});
    find_stand_in(draft, reader);
  }
  find_true_dates(draft, reader);
}

std::vector<AxisDraft> start_drafts(const Schema& schema) {
  std::vector<AxisDraft> drafts;
  drafts.reserve(schema.dimensions.size());
  for (const Dimension& dimension : schema.dimensions)
    drafts.push_back({{dimension.name, dimension.size}});
  for (const Variable& variable : schema.variables) {
    const std::size_t rank = variable.dimensions.size();
    if (variable.kind != Kind::other && rank == (variable.kind == Kind::characters ? 2 : 1)) {
      drafts[variable.dimensions[0]].along.push_back(&variable);
    }
    if (variable.kind != Kind::number || rank < 2) continue;
    for (const std::size_t d : variable.dimensions) drafts[d].gridded = true;
  }
  return drafts;
}

/// The dimensions of a 2-D latitude are y and x, in that order unless one of them says otherwise.
void locate(std::vector<AxisDraft>& drafts, const Schema& schema) {
  std::set<const Variable*> corners;
  for (const Variable& variable : schema.variables)
    corners.insert(schema.resolve(variable.text("bounds"), variable.name));
  for (const Variable& variable : schema.variables) {
    const std::size_t rank = variable.dimensions.size();
    if (rank < 2 || corners.contains(&variable) || !is_latitude(variable.name, variable.attributes))
      continue;
    AxisDraft& rows = drafts[variable.dimensions[rank - 2]];
    AxisDraft& columns = drafts[variable.dimensions[rank - 1]];
    const auto free = [](const AxisDraft& draft) {
      return draft.guess.role == Role::other || draft.guess.role <= Role::y;
    };
    if (!free(rows) || !free(columns)) continue;
    const bool transposed = rows.guess.role == Role::x || columns.guess.role == Role::y;
    for (AxisDraft* draft : {&rows, &columns}) {
      draft->located = true;
      const Role role = (draft == &rows) != transposed ? Role::y : Role::x;
      if (draft->guess.role == Role::other) draft->guess = {role, RoleGuess::position};
    }
  }
}

/// Where a variable has two axes in one role, the one with less evidence gives it up.
void settle_rivals(std::vector<AxisDraft>& drafts, const Schema& schema) {
  for (const Variable& variable : schema.variables) {
    if (variable.kind != Kind::number) continue;
    for (const std::size_t a : variable.dimensions) {
      for (const std::size_t b : variable.dimensions) {
        const auto strength = [&](std::size_t d) {
          return std::pair(drafts[d].guess.evidence, drafts[d].axis.size);
        };
        if (a != b && drafts[a].guess.role == drafts[b].guess.role && strength(a) <= strength(b)) {
          drafts[a].guess = {};
        }
      }
    }
  }
}

void set_labels(AxisDraft& draft, const Container& file) {
  Axis& axis = draft.axis;
  if (draft.labels == nullptr) return;
  if (axis.labels.empty() && (axis.values.empty() || axis.role != Role::time)) {
    axis.labels = file.texts(*draft.labels);
  } else {
    draft.labels = nullptr;
  }
  if (axis.role != Role::time || draft.labels == nullptr) return;
  // WRF and others give dates as text alone.
  std::optional<Axis> dated = dated_axis(axis.labels);
  axis.labels.clear();
  if (dated) {
    dated->name = axis.name;
    axis = std::move(*dated);
  } else {
    draft.labels = nullptr;
  }
}

void set_direction(AxisDraft& draft, bool has_bands, io::Notices& notices) {
  Axis& axis = draft.axis;
  if (axis.role == Role::y && axis.values.empty() && !draft.located) {
    axis.points_down =
        has_bands || io::is_one_of(to_lower(axis.name), "line lines row rows downtrack scanline");
  }
  if (axis.role == Role::y && attribute(axis.attributes, "positive") == "down")
    axis.points_down = true;
  if (axis.role != Role::z) return;
  const std::optional<bool> down = points_down(axis);
  axis.points_down = down.value_or(false);
  if (!down && axis.size > 1 && draft.gridded) {
    notices.push_back(
        fmt::format("{} doesn't say whether it is a depth or a height; larger values "
                    "are drawn higher.",
                    axis.name));
  }
}

/// Sets the bands' widths in the units of the band coordinate, which `fill` converts along with it.
void set_band_widths(AxisDraft& draft, CoordinateReader& reader) {
  for (const Variable* variable : draft.along) {
    if (draft.axis.role != Role::band || draft.coordinate == nullptr ||
        to_lower(bare_name(variable->name)) != "fwhm")
      continue;
    draft.axis.widths = reader.values(*variable);
    const auto change = conversion(variable->text("units"), draft.coordinate->text("units"));
    for (double& width : draft.axis.widths) width *= change ? change->scale : 1;
  }
}

/// EMIT products list their good bands.
void mark_bad_bands(AxisDraft& draft, CoordinateReader& reader) {
  for (const Variable* variable : draft.along) {
    if (draft.axis.role != Role::band || bare_name(variable->name) != "good_wavelengths") continue;
    const std::vector<double> good = reader.values(*variable);
    draft.axis.bad.clear();
    for (std::size_t i = 0; i < good.size(); ++i) {
      if (good[i] == 0) draft.axis.bad.push_back(static_cast<Index>(i));
    }
  }
}

}  // namespace

std::vector<BuiltAxis> build_axes(const Container& file) {
  const Schema& schema = file.schema();
  CoordinateReader reader(file);
  std::vector<AxisDraft> drafts = start_drafts(schema);
  const bool of_points = io::lower_alnum(attribute(schema.attributes, "featureType")) == "point";
  for (std::size_t d = 0; d < drafts.size(); ++d) {
    drafts[d].lists_points = of_points;
    find_coordinate(drafts[d], schema.dimensions[d], reader);
  }
  locate(drafts, schema);
  settle_rivals(drafts, schema);
  const bool has_bands = std::any_of(drafts.begin(), drafts.end(), [](const AxisDraft& draft) {
    return draft.guess.role == Role::band;
  });
  std::vector<BuiltAxis> axes;
  for (AxisDraft& draft : drafts) {
    io::Notices notices;
    draft.axis.role = draft.guess.role;
    set_band_widths(draft, reader);
    if (draft.coordinate != nullptr)
      reader.fill(draft.axis, *draft.coordinate, std::move(draft.values), notices);
    set_labels(draft, file);
    set_direction(draft, has_bands, notices);
    mark_bad_bands(draft, reader);
    axes.push_back({std::make_shared<const Axis>(std::move(draft.axis)), draft.coordinate,
                    draft.labels, std::move(notices)});
  }
  return axes;
}

}  // namespace sounder::cf
