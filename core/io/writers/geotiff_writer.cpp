#include <fmt/core.h>
#include <unistd.h>

#include <cmath>

#include "core/base/error.h"
#include "core/io/gdal/loader.h"
#include "core/io/writers/formats.h"
#include "core/io/writers/output_file.h"
#include "core/io/writers/raster_layout.h"

namespace sounder::io {
namespace {

constexpr Index kMostBands = 65'535;
constexpr Index kLongestSide = std::numeric_limits<std::int32_t>::max();

gdal::RasterInfo describe(const Output& output, const RasterLayout& layout) {
  gdal::RasterInfo info{layout.columns.range.count, layout.rows.range.count,
                        output.counts                             ? StoredType::i64
                        : output.info.precision == Precision::f32 ? StoredType::f32
                                                                  : StoredType::f64};
  info.metadata = {{"history", history_of(output)}};
  if (!output.info.long_name.empty()) info.metadata.push_back({"long_name", output.info.long_name});
  const AxisPtr& axis = layout.bands.axis;
  Index index = layout.bands.range.begin;
  for (const std::string& name : layout.names(layout.bands)) {
    gdal::BandInfo& band = info.bands.emplace_back(gdal::BandInfo{name, output.info.units});
    if (!output.counts) band.no_data = NAN;
    if (axis && axis->role == Role::band && !axis->values.empty()) {
      band.metadata = {{"wavelength", fmt::format("{}", axis->value(index++))},
                       {"wavelength_units", axis->units == "nm" ? "Nanometers" : axis->units}};
    }
  }
  return info;
}

class GeotiffWriter final : public Writer {
 public:
  GeotiffWriter(const std::string& path, const Output& output)
      : path_(path),
        layout_(RasterLayout::image(path, output)),
        file_(path, companions_of(path)),
        location_(file_.location()) {
    if (layout_.bands.range.count > kMostBands ||
        std::max(layout_.rows.range.count, layout_.columns.range.count) > kLongestSide) {
      throw UsageError(fmt::format("{}: GeoTIFF holds at most {} bands and {} pixels a side", path,
                                   kMostBands, kLongestSide));
    }
    const gdal::Plugin& plugin = gdal::require_plugin(path);
    RasterLayout::Placement placement = layout_.placement();
    notices_ = std::move(placement.notices);
    gdal::RasterInfo info = describe(output, layout_);
    info.transform = placement.transform;
    if (placement.crs) info.wkt = placement.crs->wkt;
    file_.require_space(cell_count(output.box) * stored_size(output));
    naming_the_file([&] { raster_ = plugin.create_geotiff(location_, info); });
  }

  ~GeotiffWriter() override {
    raster_.reset();
    for (const std::string& companion : companions_of(location_)) unlink(companion.c_str());
  }

  void write(const Box& block, const void* values) override {
    naming_the_file([&] {
      layout_.rearrange(block, values, [&](const gdal::Window& window, const void* plane) {
        raster_->write(window, plane);
      });
    });
  }

  void finish() override {
    naming_the_file([&] { raster_->close(); });
    // GDAL puts there what GeoTIFF's own keys can't express.
    if (access((location_ + ".aux.xml").c_str(), F_OK) == 0) {
      notices_.push_back(
          fmt::format("{}: GeoTIFF can't state this projection; NetCDF would.", path_));
    }
    file_.commit();
  }

  std::vector<std::string> notices() const override { return notices_; }

 private:
  template <class Action>
  void naming_the_file(Action action) {
    try {
      action();
    } catch (const DataError& error) {
      file_.fail(error.what());
    }
  }

  std::string path_;
  RasterLayout layout_;
  OutputFile file_;
  std::string location_;
  std::unique_ptr<gdal::Raster> raster_;
  std::vector<std::string> notices_;
};

}  // namespace

std::unique_ptr<Writer> geotiff_writer(const std::string& path, const Output& output) {
  return std::make_unique<GeotiffWriter>(path, output);
}

}  // namespace sounder::io
