#include "core/io/envi/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "core/base/text.h"
#include "core/io/added_missing.h"
#include "core/io/bands.h"
#include "core/io/envi/layout.h"
#include "core/io/envi/map_info.h"
#include "core/io/envi/partner.h"
#include "core/io/fields.h"
#include "core/io/raw/gzip.h"
#include "core/io/raw/raw_field.h"
#include "core/io/time/time_axis.h"

namespace sounder::envi {
namespace {

using io::Notices;

Header read_header(const std::string& path, Notices& notices) {
  const io::InputFile file(path);
  if (file.size() > kLargestHeader) {
    io::refuse(path, fmt::format("an ENVI header of {} exceeds the limit of 16 MB",
                                 format_bytes(file.size())));
  }
  return {path, file.head(kLargestHeader), notices};
}

/// An image's two files.
struct Image {
  std::string header_path;
  std::string data_path;
  Header header;
  Layout layout;
};

/// `path` is either of them.
Image find_image(const std::string& path, Notices& notices) {
  const bool given_header = is_header(io::InputFile(path).head(4096));
  const std::string header_path = given_header ? path : find_header(path);
  Header header = read_header(header_path, notices);
  const Layout layout = read_layout(header, notices);
  return {header_path, given_header ? find_data(path, layout.end, notices) : path,
          std::move(header), layout};
}

bool is_gzip(const io::InputFile& file) { return file.head(3) == "\x1f\x8b\x08"; }

io::RawArray locate(const std::string& path, const Layout& layout, Notices& notices) {
  const io::InputFile file(path);
  const auto end = static_cast<std::uint64_t>(layout.end);
  io::RawArray array{file.known(),
                     static_cast<std::uint64_t>(layout.offset),
                     {layout.strides.begin() + (layout.library ? 1 : 0), layout.strides.end()}};
  if (is_gzip(file) && (layout.compressed || file.size() != end)) {
    if (!layout.compressed)
      notices.emplace_back("The data are gzip-compressed, though the header doesn't say so.");
    array.gzip = std::make_shared<io::GzipIndex>(file, end);
    return array;
  }
  if (file.size() < end) io::refuse_cut(path, end, file.size());
  if (layout.compressed)
    notices.emplace_back("The header says that the data are compressed, but they aren't.");
  if (file.size() > end) {
    notices.push_back(
        fmt::format("The data file has {} bytes, but the header describes only {}; "
                    "check its sizes and data type.",
                    file.size(), end));
  }
  return array;
}

Axis band_axis(const Header& header, const Layout& layout, Notices& notices) {
  Axis axis{"band", layout.library ? layout.samples : layout.bands, Role::band};
  if (!layout.library) axis.labels = header.list("band names", axis.size, notices);
  const std::string_view units = header.scalar("wavelength units");
  std::vector<double> wavelengths = header.numbers("wavelength", axis.size, notices);
  if (std::optional<Axis> dated = dated_axis(axis.labels)) {
    axis = std::move(*dated);
    if (!axis.is_monotonic()) notices.emplace_back("The bands' dates are not in order.");
  } else if (wavelengths.empty()) {
    io::set_wavelengths_from_labels(axis, units, notices);
  } else {
    io::set_wavelengths(axis, std::move(wavelengths), units, notices);
  }
  const std::vector<double> good = header.numbers("bbl", axis.size, notices);
  for (std::size_t i = 0; i < good.size(); ++i) {
    if (good[i] == 0) axis.bad.push_back(static_cast<Index>(i));
  }
  return axis;
}

io::Decoder decoder_of(const Header& header, const Layout& layout, const Source& source,
                       Notices& notices) {
  io::Decoder decoder{layout.type, layout.big_endian != (std::endian::native == std::endian::big)};
  if (const std::string_view text = header.scalar("data ignore value"); !text.empty()) {
    if (const std::optional<io::Exact> value = io::parse_exact(text)) {
      io::mask_or_tell(decoder, *value, "\"data ignore value\"", notices);
    } else {
      notices.emplace_back("\"data ignore value\" is no number, so it masks nothing.");
    }
  }
  io::mask_added_value(decoder, "data", source, notices);
  return decoder;
}

/// (stored × gain + offset) / reflectance scale factor.
FieldPtr physical_field(FieldInfo info, io::RawArray array, io::Decoder decoder,
                        const Header& header, Notices& notices) {
  const std::size_t dimension = info.grid.rank() == 2 ? 1 : 0;
  const Index bands = info.grid.axes[dimension]->size;
  const std::vector<double> factor = header.numbers("reflectance scale factor", 1, notices);
  const bool usable = !factor.empty() && factor[0] > 0 && std::isfinite(1 / factor[0]);
  if (!factor.empty() && !usable)
    notices.emplace_back("\"reflectance scale factor\" is not positive, and is ignored.");
  const double divisor = usable ? factor[0] : 1;
  std::vector<double> gains = header.numbers("data gain values", bands, notices);
  std::vector<double> offsets = header.numbers("data offset values", bands, notices);
  if (!header.text("data reflectance gain values").empty()) {
    notices.emplace_back("\"data reflectance gain values\" are not applied.");
  }
  if (gains.empty() && offsets.empty()) {
    decoder.scale = 1 / divisor;
    return io::raw_field(std::move(info), std::move(array), std::move(decoder));
  }
  gains.resize(bands, 1);
  offsets.resize(bands, 0);
  for (double& gain : gains) gain /= divisor;
  for (double& offset : offsets) offset /= divisor;
  return io::calibrated(io::raw_field(std::move(info), std::move(array), std::move(decoder)),
                        dimension, std::move(gains), std::move(offsets));
}

/// A classification's legend, in the attributes that CF has for it, and its colours as #rrggbb.
std::vector<Attribute> class_attributes(const Header& header, Notices& notices) {
  const Index count = parse_integer(header.scalar("classes")).value_or(0);
  if (count < 1 || count > 65'536) return {};
  std::vector<Index> values(count);
  std::iota(values.begin(), values.end(), 0);
  std::vector<std::string> meanings = header.list("class names", count, notices);
  for (std::string& name : meanings) {
    std::replace(name.begin(), name.end(), ' ', '_');
    if (name.empty()) name = "unnamed";
  }
  const std::vector<double> lookup = header.numbers("class lookup", 3 * count, notices);
  const auto level = [&](std::size_t i) {
    return static_cast<int>(std::clamp(lookup[i], 0.0, 255.0));
  };
  std::vector<std::string> colours;
  for (std::size_t i = 0; i + 2 < lookup.size(); i += 3)
    colours.push_back(fmt::format("#{:02x}{:02x}{:02x}", level(i), level(i + 1), level(i + 2)));
  std::vector<Attribute> attributes{{"flag_values", fmt::format("{}", fmt::join(values, ", "))},
                                    {"flag_meanings", fmt::format("{}", fmt::join(meanings, " "))},
                                    {"flag_colors", fmt::format("{}", fmt::join(colours, " "))}};
  std::erase_if(attributes, [](const Attribute& a) { return a.value.empty(); });
  return attributes;
}

/// The header's own choice, or none.
std::vector<Index> default_bands(const Header& header, const Axis& axis, Notices& notices) {
  const std::string_view text = header.text("default bands").substr(0, 256);
  std::vector<Index> bands;
  for (const std::string_view word : io::words(text)) {
    const double number = parse_number(word).value_or(0);
    bands.push_back(number >= 1 && number <= axis.size ? static_cast<Index>(number) - 1 : -1);
  }
  if (bands.empty()) return {};
  if ((bands.size() == 1 || bands.size() == 3) && std::count(bands.begin(), bands.end(), -1) == 0) {
    return bands;
  }
  notices.push_back(
      fmt::format("\"default bands\" are not one or three of the {} bands, so others "
                  "were chosen.",
                  axis.size));
  return {};
}

}  // namespace

bool recognises(const io::Probe& probe) {
  if (is_header(probe.head)) return true;
  const std::string header = find_header(probe.path);
  return !header.empty() && is_header(io::InputFile(header).head(4096));
}

std::vector<std::string> files(const std::string& path) {
  Notices unheeded;
  const Image image = find_image(path, unheeded);
  // A file too short to be the data, such as a program, only shares the header's name.
  const io::InputFile data(image.data_path);
  if (data.size() < static_cast<std::uint64_t>(image.layout.end) && !is_gzip(data)) return {path};
  return {image.header_path, image.data_path};
}

Dataset open(const std::string& path, const Source& source) {
  Dataset dataset;
  Notices& notices = dataset.notices;
  const auto [header_path, data_path, header, layout] = find_image(path, notices);
  dataset.paths = {data_path};
  dataset.attributes = header.entries();
  // The sizes are checked against the file here, before anything is allocated by them.
  io::RawArray array = locate(dataset.paths[0], layout, notices);

  const auto bands = std::make_shared<const Axis>(band_axis(header, layout, notices));
  if (layout.library) {
    Axis spectra{"spectrum", layout.lines};
    spectra.labels = header.list("spectra names", layout.lines, notices);
    dataset.axes = {std::make_shared<const Axis>(std::move(spectra)), bands};
  } else {
    Axis x{"x", layout.samples, Role::x};
    Axis y{"y", layout.lines, Role::y};
    y.points_down = true;
    dataset.georeference = read_georeference(header, x, y, notices);
    dataset.axes = {bands, std::make_shared<const Axis>(std::move(y)),
                    std::make_shared<const Axis>(std::move(x))};
    dataset.default_bands = default_bands(header, *bands, notices);
  }
  FieldInfo info{"data", {dataset.axes}};
  info.units = header.scalar("data units");
  info.attributes = class_attributes(header, notices);
  dataset.variables = {physical_field(std::move(info), std::move(array),
                                      decoder_of(header, layout, source, notices), header,
                                      notices)};
  if (!layout.library) dataset.cube = dataset.variables[0];
  return dataset;
}

}  // namespace sounder::envi
