#include "core/geo/region.h"

#include <map>
#include <mutex>

#include "core/base/error.h"
#include "core/geo/crs.h"
#include "core/geo/ground.h"
#include "core/geo/placed_field.h"
#include "core/geo/polygon_index.h"
#include "core/geo/sphere.h"
#include "core/io/raw/input_file.h"
#include "core/io/vectors/vector_file.h"

namespace sounder {
namespace {

/// The polygons of one coordinate system. If the system is in degrees, each polygon is shifted to
/// start within ±180°.
struct RegionPart {
  std::shared_ptr<const Crs> crs;
  PolygonIndex polygons;

  bool is_in_degrees() const {
    return !crs || (crs->info().is_geographic && crs->info().unit == 1);
  }
};

std::vector<RegionPart> region_parts(const std::string& path,
                                     const std::vector<std::string>& choices) {
  const auto layers = io::read_features(path);
  std::map<const io::FeatureLayer*, RegionPart> by_layer;
  for (const auto& [layer, feature] : io::chosen_features(*layers, choices, path)) {
    for (const std::vector<Polyline>& rings : feature->polygons) {
      const auto [known, is_new] = by_layer.try_emplace(layer);
      RegionPart& part = known->second;
      if (is_new) part.crs = find_crs(layer->crs);
      const double west = std::ranges::min(rings[0], {}, &Point::x).x;
      part.polygons.add(rings, part.is_in_degrees() ? -360 * std::floor((west + 180) / 360) : 0);
    }
  }
  if (by_layer.empty())
    io::refuse(path,
               choices.empty() ? "it holds no polygons" : "what is chosen of it has no polygons");
  std::vector<RegionPart> parts;
  for (auto& [layer, part] : by_layer) parts.emplace_back(std::move(part)).polygons.finish();
  return parts;
}

/// A file of polygons, which is read once and shared by the region's fields on all grids.
class RegionFile {
 public:
  RegionFile(std::string path, std::vector<std::string> choices)
      : path_(std::move(path)), choices_(std::move(choices)), key_(Digest::of("region", path_)) {
    for (const std::string& choice : choices_) key_.add(choice);
    try {
      key_.add(io::state_of_file(path_));
    } catch (const DataError&) {
      return;  // reading it tells of that
    }
  }

  const Digest& key() const { return key_; }

  const std::vector<RegionPart>& parts() const {
    const std::scoped_lock lock(mutex_);
    if (parts_.empty()) parts_ = region_parts(path_, choices_);
    return parts_;
  }

 private:
  std::string path_;
  std::vector<std::string> choices_;
  Digest key_;
  mutable std::mutex mutex_;
  mutable std::vector<RegionPart> parts_;
};

FieldPtr region_on(std::string name, std::shared_ptr<const RegionFile> file,
                   const FieldInfo& cells);

class RegionField final : public Field, public FollowsPlaces {
 public:
  RegionField(FieldInfo info, std::shared_ptr<const RegionFile> file, const Ground& ground)
      : Field(std::move(info),
              Digest::of(file->key(), ground.longitude()->id(), ground.latitude()->id()).word()),
        file_(std::move(file)),
        longitude_(ground.longitude()),
        latitude_(ground.latitude()) {}

  void read(const Box& box, void* out) const override {
    const std::vector<RegionPart>& parts = file_->parts();
    const BroadcastValues longitudes(*longitude_, grid(), box);
    const BroadcastValues latitudes(*latitude_, grid(), box);
    in_parallel(cell_count(box), [&](Range cells) {
      float* inside = static_cast<float*>(out) + cells.begin;
      std::fill_n(inside, cells.count, 0.0F);
      std::vector<double> x(cells.count);
      std::vector<double> y(cells.count);
      for (const RegionPart& part : parts) {
        longitudes.copy(cells, x.data());
        latitudes.copy(cells, y.data());
        for (double& east : x) east = wrap_longitude(east, -180);
        if (part.crs) part.crs->from_lon_lat(x, y);
        const bool turns = part.is_in_degrees();
        for (Index n = 0; n < cells.count; ++n) {
          if (part.polygons.holds({x[n], y[n]}) ||
              (turns && part.polygons.holds({x[n] + 360, y[n]})))
            inside[n] = 1;
        }
      }
    });
  }

  FieldPtr on(const FieldInfo& cells) const override { return region_on(name(), file_, cells); }

 private:
  std::shared_ptr<const RegionFile> file_;
  FieldPtr longitude_;
  FieldPtr latitude_;
};

FieldPtr region_on(std::string name, std::shared_ptr<const RegionFile> file,
                   const FieldInfo& cells) {
  const GroundPtr ground = Ground::of(cells);
  if (!ground->longitude() || !ground->latitude()) return nullptr;
  FieldInfo info{
      .name = std::move(name), .grid = cells.grid, .units = "1", .geometry = cells.geometry};
  std::erase_if(info.grid.axes, [&](const AxisPtr& axis) {
    return !ground->longitude()->grid().position(axis->name) &&
           !ground->latitude()->grid().position(axis->name);
  });
  info.geometry = geometry_on(info);
  return std::make_shared<RegionField>(std::move(info), std::move(file), *ground);
}

}  // namespace

FieldPtr region_field(std::string name, const std::string& path,
                      const std::vector<std::string>& choices, const FieldInfo& cells) {
  return region_on(std::move(name), std::make_shared<RegionFile>(path, choices), cells);
}

void check_region(const std::string& path, const std::vector<std::string>& choices) {
  region_parts(path, choices);
}

}  // namespace sounder
