#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/corrections.h"
#include "core/io/encoding.h"
#include "core/io/gdal/formats.h"
#include "core/io/gdal/hdf4_packing.h"
#include "core/io/gdal/raster_field.h"
#include "core/io/products/flag_tables.h"
#include "core/io/sampled_positions.h"

namespace sounder::gdal {
namespace {

struct Hdf4Array {
  std::string name;
  /// The name to pass to GDAL to open this array.
  std::string opener;
  RasterInfo info;
};

/// The array's name, from a description such as "[4800x4800] 250m 16 days NDVI MODIS_Grid (16-bit
/// integer)", where the name that opens the array ends in `:MODIS_Grid:"250m 16 days NDVI"`, or
/// else in a number.
std::string array_name(const Attribute& subdataset) {
  std::string_view name = subdataset.name;
  if (name.starts_with("HDF4_EOS:")) {
    const bool quoted = name.ends_with('"');
    name.remove_suffix(quoted ? 1 : 0);
    return io::to_utf8(name.substr(name.rfind(quoted ? '"' : ':') + 1));
  }
  std::string_view text = subdataset.value;
  text.remove_prefix(text.find(']') + 1);
  return io::to_utf8(trim(text.substr(0, text.rfind('('))));
}

/// Whether so many samples, at those pixels, reach over a side of the image.
bool spans_side(Index samples, double first, double step, Index pixels) {
  const double last = first + step * static_cast<double>(samples - 1);
  return step > 0 && std::abs(first) <= 2 * step && std::abs(pixels - 1 - last) <= 2 * step;
}

class Hdf4Reader {
 public:
  Hdf4Reader(const io::KnownFile& file, const RasterInfo& whole, std::vector<Hdf4Array> arrays,
             const Source& source, Dataset& dataset)
      : file_(file),
        whole_(whole),
        arrays_(std::move(arrays)),
        source_(source),
        dataset_(dataset) {}

  void read() {
    for (const Hdf4Array& array : arrays_) {
      const io::ImagePlane plane = plane_of(array.info);
      if (std::ranges::count(positions_, &array) == 0)
        dataset_.variables.push_back(field_of(array, plane));
    }
    const auto tell = [&](const std::vector<std::string>& names, std::string_view what) {
      const std::string notice = fmt::format("{}: {}.", what, io::list_names(names));
      for (const std::string& name : names) dataset_.tell(name, notice);
    };
    tell(divided_, "Divided by their scale_factor, as this MODIS product defines");
    tell(offset_, "Unpacked as HDF4 defines, scale_factor × (stored − add_offset)");
  }

 private:
  FieldPtr field_of(const Hdf4Array& array, const io::ImagePlane& plane) {
    const RasterInfo& info = array.info;
    FieldInfo field{.name = array.name, .geometry = plane.geometry};
    for (int n = 2; dataset_.find(field.name); ++n)
      field.name = fmt::format("{}_{}", array.name, n);
    if (info.bands.size() > 1) field.grid.axes.push_back(band_axis(std::ssize(info.bands)));
    field.grid.axes.insert(field.grid.axes.end(), {plane.y, plane.x});
    // GDAL repeats the file's attributes for each array.
    field.attributes = info.metadata;
    std::erase_if(field.attributes, [&](const Attribute& a) {
      return !whole_.subdatasets.empty() && attribute(whole_.metadata, a.name) == a.value;
    });
    std::ranges::move(products::modis_flags(array.name), std::back_inserter(field.attributes));
    field.long_name = attribute(info.metadata, "long_name");
    field.units = attribute(info.metadata, "units");

    const Hdf4Packing packing = packing_of(scale_of(info), whole_.metadata, file_.path);
    io::Notices remarks;
    io::Decoder decoder = hdf4_decoder(info, packing, field.name, remarks);
    io::mask_added_value(decoder, field.name, source_, remarks);
    for (const std::string& remark : remarks) dataset_.tell(field.name, remark);
    if (packing == Hdf4Packing::divided) divided_.push_back(field.name);
    if (packing != Hdf4Packing::offset_last && decoder.offset != 0 &&
        !attribute(info.metadata, "add_offset").empty()) {
      offset_.push_back(field.name);
    }
    return raster_field(std::move(field),
                        {file_, array.opener, std::vector(info.bands.size(), decoder)});
  }

  /// A MODIS file may hold grids or swaths of several resolutions.
  io::ImagePlane plane_of(const RasterInfo& info) {
    for (const auto& [known, plane] : planes_) {
      if (known->width == info.width && known->height == info.height &&
          known->place == info.place && known->geolocation == info.geolocation) {
        return plane;
      }
    }
    const std::string suffix = planes_.empty() ? "" : fmt::format("_{}", planes_.size() + 1);
    const std::optional<io::PositionSamples> samples = swath_samples(info);
    io::ImagePlane plane = io::add_image_plane(
        info.width, info.height, samples ? io::ImagePlace{} : info.place, suffix, dataset_);
    Geometry& geometry = plane.geometry;
    if (samples) {
      io::place_by_samples(geometry, {{plane.y, plane.x}}, *samples, suffix);
      dataset_.auxiliary.insert(dataset_.auxiliary.end(), {geometry.longitude, geometry.latitude});
    } else if (!geometry.longitude && !geometry.projection) {
      place_by_arrays(plane);
    }
    return planes_.emplace_back(&info, std::move(plane)).second;
  }

  /// The geolocation fields of an HDF-EOS swath.
  std::optional<io::PositionSamples> swath_samples(const RasterInfo& info) const {
    if (!info.geolocation) return std::nullopt;
    const auto field = [&](const std::string& opener) {
      const RasterInfo own = describe_raster(file_, opener);
      const Grid lattice{{std::make_shared<const Axis>(Axis{"j", own.height}),
                          std::make_shared<const Axis>(Axis{"i", own.width})}};
      io::Notices unheeded;
      return raster_field(
          {"position", lattice},
          {file_, opener, {hdf4_decoder(own, Hdf4Packing::offset_first, "", unheeded)}});
    };
    const Geolocation& stated = *info.geolocation;
    io::PositionSamples samples{field(stated.longitudes), field(stated.latitudes), stated.first,
                                stated.step};
    const Box all = samples.longitude->grid().whole();
    if (all[0].count == info.height && all[1].count == info.width)
      samples = {samples.longitude, samples.latitude};
    const bool fits = all == samples.latitude->grid().whole() &&
                      spans_side(all[1].count, samples.first.x, samples.step.x, info.width) &&
                      spans_side(all[0].count, samples.first.y, samples.step.y, info.height);
    return fits ? std::optional(samples) : std::nullopt;
  }

  /// Plain HDF4 has the positions as arrays like any other.
  void place_by_arrays(io::ImagePlane& plane) {
    const auto named = [&](std::string_view names) {
      return std::ranges::find_if(arrays_, [&](const Hdf4Array& array) {
        return io::is_one_of(io::lower_alnum(array.name), names) && array.info.bands.size() == 1 &&
               array.info.width == plane.x->size && array.info.height == plane.y->size;
      });
    };
    const auto east = named("longitude lon");
    const auto north = named("latitude lat");
    if (east == arrays_.end() || north == arrays_.end()) return;
    positions_.insert(positions_.end(), {&*east, &*north});
    const FieldPtr longitude = dataset_.auxiliary.emplace_back(field_of(*east, plane));
    plane.geometry.latitude = dataset_.auxiliary.emplace_back(field_of(*north, plane));
    plane.geometry.longitude = longitude;
  }

  AxisPtr band_axis(Index size) {
    Index known = 0;
    for (const AxisPtr& axis : dataset_.axes) {
      if (axis->role != Role::band) continue;
      if (axis->size == size) return axis;
      ++known;
    }
    const std::string name = known == 0 ? "band" : fmt::format("band_{}", known + 1);
    return dataset_.axes.emplace_back(std::make_shared<const Axis>(Axis{name, size, Role::band}));
  }

  const io::KnownFile& file_;
  const RasterInfo& whole_;
  std::vector<Hdf4Array> arrays_;
  const Source& source_;
  Dataset& dataset_;
  std::vector<std::pair<const RasterInfo*, io::ImagePlane>> planes_;
  std::vector<const Hdf4Array*> positions_;
  std::vector<std::string> divided_;
  std::vector<std::string> offset_;
};

}  // namespace

void read_hdf4(const io::KnownFile& file, const RasterInfo& info, const Source& source,
               Dataset& dataset) {
  std::vector<Hdf4Array> arrays;
  const auto add = [&](const std::string& name, const std::string& opener, RasterInfo own) {
    if (own.bands.empty()) io::refuse(file.path, fmt::format("{} holds no values", name));
    arrays.push_back({name, opener, std::move(own)});
  };
  if (info.subdatasets.empty()) add("data", file.location, info);
  std::vector<std::string> skipped;
  for (const Attribute& subdataset : info.subdatasets) {
    try {
      RasterInfo array = describe_raster(file, subdataset.name);
      // GDAL before 3.7 calls every byte unsigned.
      if (subdataset.value.ends_with("(8-bit integer)")) array.type = io::StoredType::i8;
      add(array_name(subdataset), subdataset.name, std::move(array));
    } catch (const DataError&) {
      skipped.push_back(array_name(subdataset));
      if (skipped.size() == info.subdatasets.size()) throw;
    }
  }
  if (!skipped.empty())
    dataset.notices.push_back(fmt::format("GDAL can't read {}.", io::list_names(skipped)));
  Hdf4Reader(file, info, std::move(arrays), source, dataset).read();
}

}  // namespace sounder::gdal
