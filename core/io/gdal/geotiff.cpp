#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/io/added_missing.h"
#include "core/io/bands.h"
#include "core/io/gdal/formats.h"
#include "core/io/gdal/image_plane.h"
#include "core/io/gdal/raster_field.h"
#include "core/io/time/time_axis.h"

namespace sounder::gdal {
namespace {

/// From the bands' descriptions, or else their metadata.
std::optional<Axis> band_dates(const std::vector<BandInfo>& bands) {
  std::vector<std::string> descriptions;
  std::vector<double> instants;
  for (const BandInfo& band : bands) {
    descriptions.push_back(band.description);
    if (const auto instant = stated_date(band.metadata)) instants.push_back(*instant);
  }
  if (auto axis = dated_axis(descriptions)) return axis;
  if (instants.size() != bands.size()) return std::nullopt;
  Axis axis = dated_axis(instants);
  return axis.is_monotonic() ? std::optional(std::move(axis)) : std::nullopt;
}

Axis band_axis(const std::vector<BandInfo>& bands, io::Notices& notices) {
  if (auto dated = band_dates(bands)) {
    if (!dated->is_monotonic()) notices.emplace_back("The bands' dates are not in order.");
    return std::move(*dated);
  }
  Axis axis{"band", std::ssize(bands), Role::band};
  std::vector<double> wavelengths;
  bool named = false;
  for (const BandInfo& band : bands) {
    const bool coloured =
        band.colour != "Gray" && band.colour != "Undefined" && band.colour != "Palette";
    const std::string& name = band.description.empty() && coloured ? band.colour : band.description;
    named = named || !name.empty();
    axis.labels.push_back(name.empty() ? band_name(std::ssize(axis.labels)) : name);
    const auto wavelength = parse_number(io::attribute(band.metadata, "wavelength"));
    if (wavelength && std::isfinite(*wavelength)) wavelengths.push_back(*wavelength);
  }
  if (!named) axis.labels.clear();
  const std::string_view units = io::attribute(bands[0].metadata, "wavelength_units");
  if (wavelengths.size() == bands.size()) {
    io::set_wavelengths(axis, std::move(wavelengths), units, notices);
  } else {
    io::set_wavelengths_from_labels(axis, units, notices);
  }
  return axis;
}

std::vector<io::Decoder> decoders_of(const RasterInfo& info, const Source& source,
                                     io::Notices& notices) {
  std::vector<io::Decoder> decoders;
  for (const BandInfo& band : info.bands) {
    io::Notices repeated;
    io::Notices& told = decoders.empty() ? notices : repeated;
    io::Decoder& decoder = decoders.emplace_back(
        io::Decoder{.type = info.type, .scale = band.scale, .offset = band.offset});
    if (band.no_data) io::mask_or_tell(decoder, *band.no_data, "The no-data value", told);
    io::mask_added_value(decoder, "data", source, told);
    // GDAL carries the MODIS attribute into a GeoTIFF as a factor, though it is a divisor.
    if (is_modis_divisor(band.scale, info.metadata, "")) {
      decoder.scale = 1 / band.scale;
      told.push_back(fmt::format(
          "Values are divided by their scale of {:g}, as this MODIS product defines.", band.scale));
    }
  }
  return decoders;
}

}  // namespace

void read_geotiff(const io::KnownFile& file, const RasterInfo& info, const Source& source,
                  Dataset& dataset) {
  if (info.bands.empty()) io::refuse(file.path, "it holds no image");
  if (info.subdatasets.size() > 1) {
    dataset.notices.push_back(
        fmt::format("The file has {} pages; the first is read.", info.subdatasets.size()));
  }
  dataset.axes = {std::make_shared<const Axis>(band_axis(info.bands, dataset.notices))};
  const ImagePlane plane = add_image_plane(info, "", dataset);

  FieldInfo field{.name = "data", .grid = {dataset.axes}, .geometry = plane.geometry};
  field.long_name = io::attribute(info.metadata, "long_name");
  const auto same_units = [&](const BandInfo& band) { return band.units == info.bands[0].units; };
  if (std::all_of(info.bands.begin(), info.bands.end(), same_units))
    field.units = info.bands[0].units;
  dataset.variables = {raster_field(
      std::move(field),
      {file, file.location, decoders_of(info, source, dataset.notices), info.has_mask})};
  dataset.cube = dataset.variables[0];
}

}  // namespace sounder::gdal
