#include "core/state/shared_axes.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/data/units.h"
#include "core/geo/ground.h"
#include "core/geo/vertical.h"
#include "core/io/time/time_axis.h"

namespace sounder {
namespace {

using Plane = std::vector<AxisPtr>;
/// The different grounds on each set of horizontal axes, in the order of the variables.
using Grounds = std::vector<std::pair<Plane, std::map<Digest, GroundPtr>>>;

Grounds grounds_of(const Dataset& data) {
  Grounds all;
  for (const FieldPtr& field : data.variables) {
    const Plane plane = field->grid().horizontal().axes;
    if (plane.empty()) continue;
    auto known = std::ranges::find(all, plane, &Grounds::value_type::first);
    if (known == all.end()) known = all.insert(all.end(), {plane, {}});
    const GroundPtr ground = Ground::of(field->info());
    known->second.try_emplace(ground->key(), ground);
  }
  return all;
}

/// One of the two may be stored in single precision.
bool is_close(double a, double b) { return std::abs(a - b) <= 1e-6 * std::abs(a); }

bool same_steps(const Axis& a, const Axis& b) {
  if (a.role != b.role || a.size != b.size || a.values.empty() != b.values.empty()) return false;
  const auto dates = time_units(a.units, a.attributes);
  if (const auto other = time_units(b.units, b.attributes); dates || other) {
    const auto kind = [](Calendar own) {
      return own == Calendar::gregorian ? Calendar::standard : own;
    };
    return dates && other && kind(dates->calendar) == kind(other->calendar) && !a.labels.empty() &&
           a.labels == b.labels;
  }
  if (a.points_down != b.points_down || a.bad != b.bad ||
      conversion(a.units, b.units) != Conversion() ||
      !std::ranges::equal(a.values, b.values, is_close)) {
    return false;
  }
  // Levels with other interfaces have other volumes.
  for (Index i = 0; a.role == Role::z && i <= a.size; ++i) {
    if (!is_close(a.edge(i), b.edge(i))) return false;
  }
  return a.values.empty() ? a.labels == b.labels : true;
}

/// Whether its indices mean something only at a place, as those of a table of points and of levels
/// that follow the terrain do.
bool depends_on_place(const Axis& axis, const Dataset& data) {
  return axis.values.empty() || std::ranges::any_of(data.variables, [&](const FieldPtr& field) {
           if (!field->grid().position(axis.name)) return false;
           return axis.role == Role::z
                      ? Vertical(field->info()).follows_terrain()
                      : axis.role == Role::other && Ground(field->info()).has_points();
         });
}

class Matching {
 public:
  explicit Matching(const Dataset& added) : added_(added), grounds_(grounds_of(added)) {}

  void compare(const Dataset& earlier) {
    // A mask from Python is made on the very axes of the data.
    for (const AxisPtr& own : added_.axes) {
      if (std::ranges::count(earlier.axes, own) > 0) pair(own, own);
    }
    const bool same_place = compare_planes(grounds_of(earlier));
    for (const AxisPtr& own : added_.axes) {
      if (own->role <= Role::y || own->is_mesh) continue;
      for (const AxisPtr& other : earlier.axes) {
        if (!is_free(own, other) || !same_steps(*own, *other)) continue;
        const bool placed = depends_on_place(*own, added_);
        if (placed != depends_on_place(*other, earlier) || (placed && !same_place)) continue;
        // Nothing but its name says what an axis without a role counts.
        const std::string_view name = other->name;
        if (own->role == Role::other && name != own->name && !name.ends_with("." + own->name))
          continue;
        pair(own, other);
      }
    }
  }

  std::map<std::string, AxisPtr> shared;

 private:
  bool compare_planes(const Grounds& others) {
    bool any = false;
    for (const auto& [plane, grounds] : grounds_) {
      for (const auto& [other_plane, other_grounds] : others) {
        const auto has_twin = [&known = other_grounds](const auto& own) {
          return std::ranges::any_of(
              known, [&](const auto& other) { return own.second->same_as(*other.second); });
        };
        const auto fit = [&](const AxisPtr& own, const AxisPtr& other) {
          return can_pair(own, other);
        };
        if (!std::ranges::equal(plane, other_plane, fit) || !std::ranges::all_of(grounds, has_twin))
          continue;
        for (std::size_t d = 0; d < plane.size(); ++d) pair(plane[d], other_plane[d]);
        any = true;
      }
    }
    return any;
  }

  bool is_free(const AxisPtr& own, const AxisPtr& other) const {
    return !shared.contains(own->name) && !taken_.contains(other);
  }
  /// Staggered planes have an axis in common.
  bool can_pair(const AxisPtr& own, const AxisPtr& other) const {
    return is_free(own, other) || (shared.contains(own->name) && shared.at(own->name) == other);
  }
  void pair(const AxisPtr& own, const AxisPtr& other) {
    shared[own->name] = other;
    taken_.insert(other);
  }

  const Dataset& added_;
  Grounds grounds_;
  std::set<AxisPtr> taken_;
};

}  // namespace

std::map<std::string, AxisPtr> shared_axes(const Dataset& added,
                                           const std::vector<DatasetPtr>& earlier) {
  Matching matching(added);
  for (const DatasetPtr& data : earlier) matching.compare(*data);
  return matching.shared;
}

}  // namespace sounder
