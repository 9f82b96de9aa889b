#include "core/io/envi/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/io/corrections.h"
#include "core/io/envi/layout.h"
#include "core/io/envi/map_info.h"
#include "core/io/envi/meaning.h"
#include "core/io/envi/partner.h"
#include "core/io/fields.h"
#include "core/io/raw/gzip.h"
#include "core/io/raw/raw_field.h"

namespace sounder::envi {
namespace {

using io::Notices;

/// An image's two files.
struct Image {
  std::string header_path;
  std::string data_path;
  Header header;
  Layout layout;
};

/// `path` may be that of the header or of the data.
Image find_image(const std::string& path, Notices& notices) {
  const bool given_header = is_header(io::InputFile(path).head(4096));
  const std::string header_path = given_header ? path : find_header(path);
  Header header = Header::read(header_path, notices);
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

FieldPtr physical_field(FieldInfo info, io::RawArray array, const Image& image,
                        const Source& source, Notices& notices) {
  io::Decoder decoder{image.layout.type,
                      image.layout.big_endian != (std::endian::native == std::endian::big)};
  mask_ignored_value(image.header, decoder, notices);
  io::mask_added_value(decoder, "data", source, notices);
  const std::size_t dimension = image.layout.library ? 1 : 0;
  const Index bands = info.grid.axes[dimension]->size;
  Calibration own = read_calibration(image.header, bands, notices);
  const bool is_alike = std::ranges::count(own.gains, own.gains[0]) == bands &&
                        std::ranges::count(own.offsets, own.offsets[0]) == bands;
  for (Index b = 0; b < (is_alike ? 1 : bands); ++b) {
    io::Decoder band{.type = decoder.type, .scale = own.gains[b], .offset = own.offsets[b]};
    band.fit_precision();
    decoder.wide = decoder.wide || band.wide;
  }
  info.whole = io::is_integer(decoder.type) && is_alike && own.gains[0] == 1 && own.offsets[0] == 0;
  if (is_alike) {
    decoder.scale = own.gains[0];
    decoder.offset = own.offsets[0];
    return io::raw_field(std::move(info), std::move(array), std::move(decoder));
  }
  return io::calibrated(io::raw_field(std::move(info), std::move(array), std::move(decoder)),
                        dimension, std::move(own.gains), std::move(own.offsets));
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
  const Image image = find_image(path, notices);
  const auto& [header_path, data_path, header, layout] = image;
  dataset.paths = {data_path};
  dataset.attributes = header.entries();
  // The sizes are checked against the file here, before anything is allocated by them.
  io::RawArray array = locate(dataset.paths[0], layout, notices);

  FieldInfo info{"data"};
  if (layout.library) {
    Axis spectra{"spectrum", layout.lines};
    spectra.labels = header.list("spectra names", layout.lines, notices);
    dataset.axes = {std::make_shared<const Axis>(std::move(spectra)),
                    std::make_shared<const Axis>(band_axis(header, layout.samples, {}, notices))};
  } else {
    dataset.axes = {std::make_shared<const Axis>(band_axis(
        header, layout.bands, header.list("band names", layout.bands, notices), notices))};
    info.geometry =
        io::add_image_plane(layout.samples, layout.lines, read_place(header, notices), "", dataset)
            .geometry;
    dataset.default_bands = default_bands(header, layout.bands, notices);
  }
  info.grid = {dataset.axes};
  info.units = header.scalar("data units");
  info.attributes = class_attributes(header, notices);
  dataset.variables = {physical_field(std::move(info), std::move(array), image, source, notices)};
  if (!layout.library) dataset.cube = dataset.variables[0];
  return dataset;
}

}  // namespace sounder::envi
