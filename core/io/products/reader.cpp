// A scene's bands are the cube `data`, on the finest of their grids. Its other layers keep their
// names, and lie on that grid too.

#include <fmt/core.h>

#include <algorithm>

#include "core/data/overview.h"
#include "core/io/combine/pixel_lattice.h"
#include "core/io/corrections.h"
#include "core/io/fields.h"
#include "core/io/gdal/raster_field.h"
#include "core/io/products/scenes.h"
#include "core/io/time/time_axis.h"

namespace sounder::products {
namespace {

/// Planes of one grid, as the bands of a cube.
class BandStack final : public Field, public HasOverview {
 public:
  BandStack(FieldInfo info, std::vector<FieldPtr> bands)
      : Field(std::move(info)), bands_(std::move(bands)) {}

  void read(const Box& box, void* out) const override {
    const Box plane(box.begin() + 1, box.end());
    with_type(precision(), [&]<class T>(T) {
      T* next = static_cast<T*>(out);
      for (Index band = box[0].begin; band < box[0].end(); ++band, next += cell_count(plane)) {
        if (bands_[band]->precision() == precision()) {
          bands_[band]->read(plane, next);
        } else {
          std::ranges::copy(read_values(*bands_[band], plane), next);
        }
      }
    });
  }

  FieldPtr overview() const override {
    std::vector<FieldPtr> small;
    for (const FieldPtr& band : bands_) small.push_back(overview_of(*band));
    if (std::ranges::count(small, nullptr) > 0) return nullptr;
    const FieldInfo own = overview_info(info(), *small[0]);
    for (FieldPtr& band : small) {
      for (const std::size_t d : {0, 1}) {
        const AxisPtr to = own.grid.axes[d + 1];
        const Index from = band->grid().axes[d]->size;
        if (from == to->size) continue;
        band = io::picked(band, d, to, Digest::of("overview"),
                          [=](Index i) { return i * from / to->size; });
      }
    }
    return std::make_shared<BandStack>(own, std::move(small));
  }

 private:
  std::vector<FieldPtr> bands_;
};

struct OpenLayer {
  Layer layer;
  io::Tile tile;

  double pixel() const { return std::abs(tile.lattice.x.step); }
};

OpenLayer open_layer(Layer layer, const ProductFile& file, const Source& source,
                     io::Notices& notices) {
  const io::KnownFile known{file.whole(), io::InputFile(file.path).known().location,
                            io::InputFile(file.path).known().stamp};
  const gdal::RasterInfo raster = gdal::describe_raster(known, file.opener());
  const auto lattice = io::PixelLattice::of(raster.place, raster.width, raster.height);
  if (raster.bands.size() != 1 || !lattice)
    io::refuse(
        file.whole(),
        "a layer of a scene is one band, with rows that run along a map's axis, and this isn't");
  io::Decoder decoder{raster.type};
  // The product's scale and fill values apply to integers only, since a file of floats has already
  // been converted.
  if (io::is_integer(raster.type)) {
    decoder.scale = layer.scale;
    decoder.offset = layer.offset;
    for (const double fill : layer.fills) decoder.mask(fill);
  } else if (layer.scale != 1) {
    notices.push_back(fmt::format("{} holds floats, which are taken as they are.", file.whole()));
  }
  if (raster.bands[0].no_data) decoder.mask(*raster.bands[0].no_data);
  io::mask_added_value(decoder, layer.wavelength ? "data" : layer.name, source, notices);
  const Grid pixels{{std::make_shared<const Axis>(Axis{"row", raster.height, Role::y}),
                     std::make_shared<const Axis>(Axis{"column", raster.width, Role::x})}};
  FieldPtr field =
      gdal::raster_field({layer.name, pixels}, {known, file.opener(), {decoder}, raster.has_mask});
  return {std::move(layer), {std::move(field), *lattice}};
}

/// Opens each layer once, at its finest resolution. The bands come first, in order of wavelength.
std::vector<OpenLayer> open_layers(const Scene& scene, const Source& source, Dataset& dataset) {
  std::vector<OpenLayer> layers;
  for (const auto& [name, file] : scene.rasters) {
    std::optional<Layer> layer;
    try {
      layer = scene.product->layer(name, scene.items, dataset.notices);
    } catch (const DataError& error) {
      io::refuse(scene.metadata.whole(), error.what());
    }
    if (!layer) continue;
    layers.push_back(open_layer(std::move(*layer), file, source, dataset.notices));
    if (layers.back().tile.lattice.crs != layers[0].tile.lattice.crs)
      io::refuse(file.whole(), "it is in another projection than the scene's other layers");
  }
  if (layers.empty()) io::refuse(dataset.paths[0], "none of the scene's bands is there");
  std::ranges::stable_sort(layers, {}, [](const OpenLayer& own) {
    return std::tuple(own.layer.wavelength.value_or(INFINITY), own.layer.name, own.pixel());
  });
  const auto name_of = [](const OpenLayer& own) { return own.layer.name; };
  layers.erase(std::ranges::unique(layers, {}, name_of).begin(), layers.end());
  return layers;
}

/// The lattice of the finest band, extended over all that the bands cover. Without bands, the other
/// layers count.
io::PixelLattice lattice_of(std::span<const OpenLayer> layers, const std::string& path) {
  constexpr Index kLongestSide = 1 << 20;
  io::PixelLattice lattice = std::ranges::min_element(layers, {}, &OpenLayer::pixel)->tile.lattice;
  for (const OpenLayer& own : layers) lattice = lattice.covering(own.tile.lattice);
  if (std::max(lattice.x.size, lattice.y.size) > kLongestSide)
    io::refuse(path, "its bands lie too far apart for one grid");
  return lattice;
}

void add_cube(std::span<const OpenLayer> bands, std::vector<FieldPtr> planes, Dataset& dataset) {
  Axis axis{"band", std::ssize(bands), Role::band, "wavelength", "nm"};
  axis.attributes = {{kBandsNamedBy, "product"}};
  for (const OpenLayer& band : bands) {
    axis.values.push_back(band.layer.wavelength.value_or(0));
    axis.widths.push_back(band.layer.width);
    axis.labels.push_back(band.layer.name);
  }
  FieldInfo info = planes[0]->info();
  info.name = "data";
  for (const FieldPtr& plane : planes)
    info.precision = std::max(info.precision, plane->precision());
  info.grid.axes.insert(info.grid.axes.begin(), std::make_shared<const Axis>(std::move(axis)));
  dataset.axes.insert(dataset.axes.begin(), info.grid.axes[0]);
  dataset.cube = std::make_shared<BandStack>(std::move(info), std::move(planes));
  dataset.variables.insert(dataset.variables.begin(), dataset.cube);
}

Dataset open_scene(const Scene& scene, const Source& source) {
  const LayerName& name = scene.rasters[0].first;
  Dataset dataset{.paths = {scene.rasters[0].second.whole()},
                  .attributes = {{"scene", name.scene}}};
  const std::optional<double> instant =
      find_date(scene.items.empty() ? name.scene : scene.items.at("time"));
  if (instant)
    dataset.attributes.push_back(
        {"time_coverage_start", format_instants({*instant}, Calendar::standard)[0]});
  const std::vector<OpenLayer> layers = open_layers(scene, source, dataset);
  const std::span bands(layers.data(), std::ranges::count_if(layers, [](const OpenLayer& own) {
                          return own.layer.wavelength.has_value();
                        }));
  const io::PixelLattice lattice = lattice_of(bands.empty() ? layers : bands, dataset.paths[0]);
  const io::ImagePlane plane = lattice.add_to(dataset);
  std::vector<FieldPtr> planes;
  for (const auto& [layer, tile] : layers) {
    const FieldInfo& stored = tile.field->info();
    FieldInfo info{layer.name,  {{plane.y, plane.x}}, stored.precision, layer.long_name,
                   layer.units, layer.attributes,     plane.geometry,   stored.whole};
    (layer.wavelength ? planes : dataset.variables)
        .push_back(io::mosaic_field(std::move(info), lattice, {tile}));
  }
  if (!bands.empty()) add_cube(bands, std::move(planes), dataset);
  return dataset;
}

}  // namespace

std::vector<Dataset> open(std::span<const std::string> paths, const Source& source) {
  std::vector<Dataset> all;
  for (const Scene& scene : find_scenes(paths)) all.push_back(open_scene(scene, source));
  return all;
}

std::vector<std::string> files(const std::string& path) {
  std::vector<std::string> all{path};
  for (const Scene& scene : find_scenes({&path, 1})) {
    all.push_back(scene.metadata.path);
    for (const auto& [name, file] : scene.rasters) all.push_back(file.path);
  }
  return all;
}

}  // namespace sounder::products
