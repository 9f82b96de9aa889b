#include "core/geo/regrid/geometries.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "core/base/error.h"
#include "core/geo/regrid/plane_weights.h"
#include "core/geo/sphere.h"
#include "core/geo/vertical.h"
#include "core/io/fields.h"

namespace sounder {
namespace {

/// Depths, interpolated on the host from one ground to another for the views and writers that need
/// them.
class CarriedDepth final : public Field {
 public:
  CarriedDepth(const FieldPtr& depth, const GroundPtr& from, const GroundPtr& to,
               RegridMethod method)
      : Field({"depth", with_places(depth->grid(), *from, place_axes(*to)), Precision::f64, "depth",
               "m"},
              Digest::of("carried", depth->id(), from->key(), to->key(), method).word()),
        depth_(depth),
        from_(from),
        to_(to),
        method_(method) {}

  void read(const Box& box, void* out) const override {
    const Grid source = with_places(depth_->grid(), *from_, from_->plane());
    const auto places = box.begin() + std::ssize(source.axes) - std::ssize(from_->plane().axes);
    const PlaneWeights part = weights().part({places, box.end()});
    const kernel::Lines to = part.lines(part.to, 1);
    auto* next = static_cast<double*>(out);
    for (Box plane : split_box({box.begin(), places}, 1)) {
      plane.insert(plane.end(), part.from.begin(), part.from.end());
      const std::vector<double> in = read_broadcast(*depth_, source, plane);
      const kernel::Weights across = part.columns ? part.columns->for_kernel() : kernel::Weights{};
      const kernel::Blend<double> blend{
          in.data(), part.lines(part.from, 1), next, to, part.cells.for_kernel(),
          across,    kernel::Needs::any};
      for (Index n = 0; n < to.size(); ++n) blend(0, n / to.inner, n % to.inner);
      next += to.size();
    }
  }

 private:
  /// `grid` without the ground's plane, and then `places`.
  static Grid with_places(Grid grid, const Ground& ground, const Grid& places) {
    std::erase_if(grid.axes,
                  [&](const AxisPtr& axis) { return ground.plane().position(axis->name); });
    grid.axes.insert(grid.axes.end(), places.axes.begin(), places.axes.end());
    return grid;
  }

  const PlaneWeights& weights() const {
    const std::scoped_lock lock(mutex_);
    WorkProgress unwatched;
    if (!weights_) weights_ = plane_weights(*from_, *to_, method_, unwatched);
    return *weights_;
  }

  FieldPtr depth_;
  GroundPtr from_;
  GroundPtr to_;
  RegridMethod method_;
  mutable std::mutex mutex_;
  mutable std::optional<PlaneWeights> weights_;
};

void take_places(Geometry& geometry, const Geometry& other) {
  for (const auto part : {&Geometry::longitude, &Geometry::latitude, &Geometry::area,
                          &Geometry::corner_longitudes, &Geometry::corner_latitudes})
    geometry.*part = other.*part;
  geometry.projection = other.projection;
  geometry.stagger[0] = other.stagger[0];
  geometry.stagger[1] = other.stagger[1];
}

void take_levels(Geometry& geometry, const Geometry& other) {
  for (const auto part : {&Geometry::depth, &Geometry::thickness, &Geometry::volume})
    geometry.*part = other.*part;
  geometry.stagger[2] = other.stagger[2];
}

/// A field of a geometry, moved from faces to centres. `blend` gets the values at two faces and the
/// centre's share of the way between them. A centre at an end with only one face is extrapolated
/// from the nearest two.
FieldPtr between_faces(const FieldPtr& part, const FacesToCentres& move, std::string_view recipe,
                       double (*blend)(double, double, double)) {
  const auto d = part ? part->grid().position(move.faces->name) : std::nullopt;
  if (!d) return part;
  if (move.side == 0) return io::shifted(part, *d, move.centres, 0);
  const Index last = std::max<Index>(move.faces->size - 2, 0);
  const auto face = [&](Index further) {
    return io::picked(part, *d, move.centres, Digest::of("face", move.side, further), [=](Index i) {
      return std::min(std::clamp<Index>(move.face_before(i), 0, last) + further,
                      move.faces->size - 1);
    });
  };
  const FieldPtr before = face(0);
  FieldInfo info{part->name(), before->grid(), part->precision(), part->info().long_name,
                 part->info().units};
  return io::derived(recipe, std::move(info), {before, face(1), index_field(move.centres)},
                     [=](std::span<const double> at) {
                       if (std::isnan(at[0] + at[1])) return std::fmax(at[0], at[1]);
                       const Index first = move.face_before(static_cast<Index>(at[2]));
                       return blend(at[0], at[1], 0.5 + first - std::clamp<Index>(first, 0, last));
                     });
}

}  // namespace

Geometry regridded_geometry(const RegridPlan& plan, RegridMethod method) {
  FieldInfo result{.grid = plan.grid(), .geometry = geometry_on(plan.from)};
  Geometry& geometry = result.geometry;
  const Geometry target = geometry_on(plan.to);
  if (plan.moves_plane || !plan.lines.empty()) {
    take_places(geometry, target);
    const bool carries = plan.moves_plane && geometry.depth && !plan.from_levels;
    geometry.depth = carries ? std::make_shared<CarriedDepth>(geometry.depth, Ground::of(plan.from),
                                                              Ground::of(plan.to), method)
                             : nullptr;
    geometry.thickness = geometry.volume = nullptr;
  }
  const AxisPtr z = result.grid.find(Role::z);
  const bool same_places = !result.grid.find(Role::x) || plan.to.grid.find(Role::x);
  if (plan.from_levels ||
      (z ? plan.to.grid.position(z->name) && same_places : plan.points.has_value()))
    take_levels(geometry, target);
  if (plan.points) geometry.time = target.time;
  // Depths that move with the source's time are taken at its first step.
  if (plan.from_time && !result.grid.position(plan.from_time->name))
    geometry = pinned_geometry(geometry, plan.from_time->name, 0);
  for (const auto part : {&Geometry::depth, &Geometry::time}) {
    const auto is_lost = [&](const AxisPtr& axis) {
      return axis->role != Role::time && !result.grid.position(axis->name);
    };
    if (geometry.*part && std::ranges::any_of((geometry.*part)->grid().axes, is_lost))
      geometry.*part = nullptr;
  }
  return geometry_on(result);
}

FieldInfo centred_info(FieldInfo info, const FacesToCentres& move) {
  Geometry& geometry = info.geometry;
  const auto linear = [](double a, double b, double share) { return a + share * (b - a); };
  geometry.longitude = between_faces(
      geometry.longitude, move, "centred longitude",
      [](double a, double b, double share) { return a + share * std::remainder(b - a, 360); });
  for (const auto part : {&Geometry::latitude, &Geometry::depth, &Geometry::area})
    geometry.*part = between_faces(geometry.*part, move, "centred", linear);
  // A face is only as high as the shallower of the cells beside it.
  const auto higher = [](double a, double b, double) { return std::max(a, b); };
  geometry.thickness = move.faces->role == Role::z
                           ? nullptr
                           : between_faces(geometry.thickness, move, "centred thickness", higher);
  geometry.volume = nullptr;
  if (move.faces->role != Role::z) {
    geometry.corner_longitudes = geometry.corner_latitudes = nullptr;
    geometry.projection = nullptr;
  }
  if (move.side != 0) geometry.stagger.at(static_cast<std::size_t>(move.faces->role)) = 0;
  info.grid.axes[info.grid.position(move.faces->name).value()] = move.centres;
  return info;
}

bool borrow_geometry(FieldInfo& info, const FieldInfo& other) {
  const auto agrees = [&](Role role) {
    const AxisPtr own = info.grid.find(role);
    const auto n = static_cast<std::size_t>(role);
    return own && other.grid.position(own->name) &&
           info.geometry.stagger.at(n) == other.geometry.stagger.at(n);
  };
  if (!agrees(Role::x) || !agrees(Role::y)) return false;
  const Geometry stated = geometry_on(other);
  if (info.geometry.longitude && !stated.longitude) return false;
  take_places(info.geometry, stated);
  if (!info.grid.find(Role::z)) return true;
  if (!agrees(Role::z) || (info.geometry.depth && !stated.depth)) return false;
  take_levels(info.geometry, stated);
  return true;
}

}  // namespace sounder
