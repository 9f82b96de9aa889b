#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/added_missing.h"
#include "core/io/encoding.h"
#include "core/io/gdal/formats.h"
#include "core/io/gdal/image_plane.h"
#include "core/io/gdal/raster_field.h"

namespace sounder::gdal {
namespace {

/// From a description such as "[4800x4800] 250m 16 days NDVI MODIS_Grid (16-bit integer)", where
/// the name that opens the array ends in `:MODIS_Grid:"250m 16 days NDVI"`, or else in a number.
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

std::vector<io::Exact> numbers_of(const std::vector<Attribute>& attributes, std::string_view name,
                                  io::StoredType type) {
  std::vector<io::Exact> numbers;
  for (const std::string_view word : io::words(io::attribute(attributes, name))) {
    std::optional<io::Exact> number = io::parse_exact(word);
    if (!number) return {};
    // A byte's attributes often have the other signedness than the byte.
    if (type == io::StoredType::u8 && *number < 0 && *number >= -128) *number += 256;
    if (type == io::StoredType::i8 && *number > 127 && *number <= 255) *number -= 256;
    numbers.push_back(*number);
  }
  return numbers;
}

class Hdf4Reader {
 public:
  Hdf4Reader(const io::KnownFile& file, const RasterInfo& whole, const Source& source,
             Dataset& dataset)
      : file_(file), whole_(whole), source_(source), dataset_(dataset) {}

  void add(const std::string& wanted, const std::string& opener, RasterInfo info) {
    if (info.bands.empty()) io::refuse(file_.path, fmt::format("{} holds no values", wanted));
    const ImagePlane plane = plane_of(info);
    FieldInfo field{.name = wanted, .geometry = plane.geometry};
    for (int n = 2; dataset_.find(field.name); ++n) field.name = fmt::format("{}_{}", wanted, n);
    if (info.bands.size() > 1) field.grid.axes.push_back(band_axis(std::ssize(info.bands)));
    field.grid.axes.insert(field.grid.axes.end(), {plane.y, plane.x});
    // GDAL repeats the file's attributes for each array.
    field.attributes = info.metadata;
    std::erase_if(field.attributes, [&](const Attribute& a) {
      return !whole_.subdatasets.empty() && io::attribute(whole_.metadata, a.name) == a.value;
    });
    field.long_name = io::attribute(info.metadata, "long_name");
    field.units = io::attribute(info.metadata, "units");
    std::vector<io::Decoder> decoders(info.bands.size(), decoder_of(field.name, info));
    dataset_.variables.push_back(
        raster_field(std::move(field), {file_, opener, std::move(decoders)}));
  }

  void finish() {
    const auto tell = [&](const std::vector<std::string>& names, std::string_view what) {
      if (!names.empty())
        dataset_.notices.push_back(fmt::format("{}: {}.", what, io::list_names(names)));
    };
    tell(divided_, "Divided by their scale_factor, as this MODIS product defines");
    tell(offset_, "Unpacked as HDF4 defines, scale_factor × (stored − add_offset)");
  }

 private:
  /// A MODIS file may hold grids of several resolutions.
  ImagePlane plane_of(const RasterInfo& info) {
    for (const auto& [known, plane] : planes_) {
      if (known.width == info.width && known.height == info.height &&
          known.transform == info.transform)
        return plane;
    }
    const std::string suffix = planes_.empty() ? "" : fmt::format("_{}", planes_.size() + 1);
    return planes_.emplace_back(info, add_image_plane(info, suffix, dataset_)).second;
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

  io::Decoder decoder_of(const std::string& name, const RasterInfo& info) {
    io::Decoder decoder{info.type};
    for (const char* key : {"_FillValue", "missing_value"}) {
      for (const io::Exact fill : numbers_of(info.metadata, key, info.type)) {
        io::mask_or_tell(decoder, fill, fmt::format("{} of {}", key, name), dataset_.notices);
      }
    }
    io::mask_added_value(decoder, name, source_, dataset_.notices);
    if (const auto range = numbers_of(info.metadata, "valid_range", info.type); range.size() == 2) {
      if (range[0] <= range[1]) {
        decoder.low = range[0];
        decoder.high = range[1];
      } else {
        dataset_.notices.push_back(
            fmt::format("valid_range of {} is empty, and is ignored.", name));
      }
    }
    const auto number = [&](std::string_view key, double absent) {
      const double value = parse_number(io::attribute(info.metadata, key)).value_or(absent);
      return std::isfinite(value) && value != 0 ? value : absent;
    };
    decoder.scale = number("scale_factor", 1);
    if (is_modis_divisor(decoder.scale, whole_.metadata, file_.path)) {
      decoder.scale = 1 / decoder.scale;
      divided_.push_back(name);
    }
    decoder.offset = -decoder.scale * number("add_offset", 0);
    if (decoder.offset != 0) offset_.push_back(name);
    return decoder;
  }

  const io::KnownFile& file_;
  const RasterInfo& whole_;
  const Source& source_;
  Dataset& dataset_;
  std::vector<std::pair<RasterInfo, ImagePlane>> planes_;
  std::vector<std::string> divided_;
  std::vector<std::string> offset_;
};

}  // namespace

bool is_modis_divisor(double scale, const std::vector<Attribute>& metadata,
                      const std::string& path) {
  std::string product = to_lower(io::attribute(metadata, "SHORTNAME"));
  if (product.empty()) product = to_lower(std::filesystem::path(path).filename().string());
  return (scale == 10 || scale == 100 || scale == 1000 || scale == 10'000) &&
         io::is_one_of(product.substr(0, 5), "mod09 myd09 mod13 myd13");
}

void read_hdf4(const io::KnownFile& file, const RasterInfo& info, const Source& source,
               Dataset& dataset) {
  Hdf4Reader reader(file, info, source, dataset);
  if (info.subdatasets.empty()) reader.add("data", file.location, info);
  std::vector<std::string> skipped;
  for (const Attribute& subdataset : info.subdatasets) {
    try {
      RasterInfo array = describe_raster(file, subdataset.name);
      // GDAL before 3.7 calls every byte unsigned.
      if (subdataset.value.ends_with("(8-bit integer)")) array.type = io::StoredType::i8;
      reader.add(array_name(subdataset), subdataset.name, std::move(array));
    } catch (const DataError&) {
      skipped.push_back(array_name(subdataset));
      if (skipped.size() == info.subdatasets.size()) throw;
    }
  }
  if (!skipped.empty())
    dataset.notices.push_back(fmt::format("GDAL can't read {}.", io::list_names(skipped)));
  reader.finish();
}

}  // namespace sounder::gdal
