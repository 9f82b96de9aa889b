#include "core/geo/map_placement.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/geo/crs.h"

namespace sounder {
namespace {

/// The longitude or the latitude of each cell's centre.
class PlaceField final : public Field {
 public:
  PlaceField(FieldInfo info, Digest identity, MapPlacement placement, bool latitude)
      : Field(std::move(info), identity.add(latitude).word()),
        placement_(std::move(placement)),
        latitude_(latitude) {}

  void read(const Box& box, void* out) const override {
    const std::span<double> wanted(static_cast<double*>(out), cell_count(box));
    std::vector<double> other(wanted.size());
    const std::span<double> x = latitude_ ? other : wanted;
    const std::span<double> y = latitude_ ? wanted : other;
    const bool x_first = grid().axes[0]->name == placement_.x_axis;
    for (Index j = box[0].begin, n = 0; j < box[0].end(); ++j) {
      for (Index i = box[1].begin; i < box[1].end(); ++i, ++n) {
        const double slow = grid().axes[0]->value(j);
        const double fast = grid().axes[1]->value(i);
        const Point at = placement_.on_map(x_first ? Point{slow, fast} : Point{fast, slow});
        x[n] = at.x;
        y[n] = at.y;
      }
    }
    const auto crs = find_crs(placement_.crs);
    if (!crs) throw DataError("the grid's projection isn't understood");
    crs->to_lon_lat(x, y);
  }

 private:
  MapPlacement placement_;
  bool latitude_;
};

}  // namespace

void place_on_map(Geometry& geometry, const Grid& plane, MapPlacement placement,
                  const std::string& suffix) {
  Digest identity = Digest::of("place", suffix, placement.crs, placement.x_axis);
  for (const double number : placement.transform) identity.add(number);
  for (const AxisPtr& axis : plane.axes) identity.add(coordinate_field(axis)->id());
  const auto make = [&](const std::string& name, const char* units, bool latitude) {
    FieldInfo info{name + suffix, plane, Precision::f64, name, units, {{"standard_name", name}}};
    return std::make_shared<PlaceField>(std::move(info), identity, placement, latitude);
  };
  geometry.longitude = make("longitude", "degrees_east", false);
  geometry.latitude = make("latitude", "degrees_north", true);
  geometry.projection = std::make_shared<const MapPlacement>(std::move(placement));
}

}  // namespace sounder
