#include "core/change/series.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "core/compute/resolve.h"

namespace sounder::change {

Digest Series::key() const {
  Digest digest = Digest::of(value->key, filter ? filter->key : Digest());
  for (const auto& [axis, range] : cuts) digest.add(axis, range.begin, range.count);
  return digest;
}

Task<Expr> Series::resolved(Session& session) const {
  Domain domain{cuts, cuts, nullptr};
  domain.filter = co_await resolve(session, filter, domain);
  co_return co_await resolve(session, value, domain);
}

std::optional<std::size_t> Series::time() const {
  const Grid& grid = value->grid;
  for (const Role role : {Role::time, Role::band, Role::other}) {
    const AxisPtr axis = grid.find(role);
    if (axis && (role == Role::time || grid.rank() >= 3)) return grid.position(axis->name);
  }
  return std::nullopt;
}

std::size_t Series::require_time() const {
  const std::optional<std::size_t> position = time();
  if (!position) {
    throw NothingToSearch(
        fmt::format("{} ({}) has no time axis, so it is one frame only, and change needs two", name,
                    value->grid.describe()));
  }
  if (const Index frames = cells().box[*position].count; frames < 2) {
    throw NothingToSearch(fmt::format("{} has {} along {}, and change needs two", name,
                                      frames == 1 ? "only one frame" : "no frames",
                                      value->grid.axes[*position]->name));
  }
  return *position;
}

void Series::require_forwards(std::size_t position) const {
  const Axis& axis = *value->grid.axes[position];
  if (axis.role != Role::time || axis.size < 2 || !(axis.value(axis.size - 1) < axis.value(0)))
    return;
  throw UsageError(
      fmt::format("{} runs backwards in time, so a loss would pass for a gain; search a composite, "
                  "which runs forwards",
                  axis.name));
}

void Series::require_values(std::uint64_t present) const {
  if (present > 0) return;
  throw NothingToSearch(
      fmt::format("every value of {} is missing or masked, so there is nothing to search", name));
}

FieldInfo Series::describe(std::string field_name, std::string long_name,
                           std::optional<std::size_t> dropped) const {
  FieldInfo info{std::move(field_name), value->grid, Precision::f32, std::move(long_name)};
  if (dropped) info.grid.axes = without(info.grid.axes, *dropped);
  if (!value->main_field) return info;
  info.geometry = value->main_field->info().geometry;
  if (dropped) {
    const std::string& axis = value->grid.axes[*dropped]->name;
    info.geometry = pinned_geometry(info.geometry, axis, cells().box[*dropped].begin);
  }
  return info;
}

Cells frames_of(const Grid& grid, std::size_t time, Range frames, Box rest) {
  Cells cells{{without(grid.axes, time)}, std::move(rest), nullptr};
  cells.grid.axes.insert(cells.grid.axes.begin(), grid.axes[time]);
  cells.box.insert(cells.box.begin(), frames);
  return cells;
}

std::vector<Box> pieces_of(const Session& session, const Box& box, Index frames) {
  constexpr Index kMostValues = Index{1} << 23;
  const Index cells = std::min(kMostValues, static_cast<Index>(session.room() / sizeof(double)));
  return split_box(box, std::max<Index>(1, cells / frames));
}

std::pair<Index, Index> as_fraction(double value) {
  constexpr Index kMillion = 1'000'000;
  const Index millionths = std::llround(value * kMillion);
  const Index common = std::gcd(millionths, kMillion);
  return {millionths / common, kMillion / common};
}

}  // namespace sounder::change
