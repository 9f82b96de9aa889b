#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <filesystem>

#include "core/base/error.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/data/units.h"
#include "core/geo/sphere.h"
#include "core/io/encoding.h"
#include "core/io/writers/formats.h"
#include "core/io/writers/grid_mapping.h"
#include "core/io/writers/output_file.h"
#include "core/io/writers/raster_layout.h"

namespace sounder::io {
namespace {

namespace fs = std::filesystem;

struct Paths {
  std::string data;
  std::string header;
};

bool is_there(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file, ignored);
}

/// a.img gets a.hdr, unless that is some other file's header, or readers would prefer a.img.hdr.
Paths choose_paths(const std::string& path) {
  const fs::path stem = fs::path(path).replace_extension();
  if (extension_of(path) != ".hdr") {
    const std::string usual = stem.string() + ".hdr";
    const bool taken = is_there(usual) && !is_there(path);
    return {path, taken || is_there(path + ".hdr") ? path + ".hdr" : usual};
  }
  const bool whole = is_there(stem) || is_one_of(extension_of(stem), ".img .dat .bsq");
  return {whole ? stem.string() : stem.string() + ".img", path};
}

Paths checked_paths(const std::string& path) {
  Paths paths = choose_paths(path);
  if (paths.header == path && is_there(path) && !is_there(paths.data)) {
    throw UsageError(fmt::format("{} is the header of another file than {}; name the data file",
                                 path, paths.data));
  }
  return paths;
}

/// A header has no way to quote its own punctuation.
std::string plain(std::string_view text, bool in_list) {
  std::string result = to_utf8(text);
  for (char& c : result) {
    c = c == '{'                 ? '('
        : c == '}'               ? ')'
        : c == '\n' || c == '\r' ? ' '
        : c == ',' && in_list    ? ';'
                                 : c;
  }
  return result;
}

/// One item to a line, as GDAL reads no line over 10,000 characters.
std::string list_entry(std::string_view key, const std::vector<std::string>& items) {
  std::string text = fmt::format("{} = {{", key);
  for (const std::string& item : items) {
    // A line that starts with a semicolon is a comment.
    std::string name = plain(trim(item), true);
    if (name.starts_with(';')) name[0] = '_';
    text += fmt::format("\n {},", name);
  }
  text.back() = '}';
  return text + '\n';
}

std::string spectral_entries(const RasterLayout::Side& side) {
  if (!side.axis) return "";
  const Axis& axis = *side.axis;
  std::vector<std::string> wavelengths;
  std::vector<std::string> good;
  for (Index i = side.range.begin; i < side.range.end(); ++i) {
    wavelengths.push_back(fmt::format("{}", axis.value(i)));
    good.emplace_back(std::binary_search(axis.bad.begin(), axis.bad.end(), i) ? "0" : "1");
  }
  std::string text = axis.bad.empty() ? "" : list_entry("bbl", good);
  if (axis.role != Role::band || axis.values.empty()) return text;
  const std::string units = axis.units == "nm"   ? "Nanometers"
                            : axis.units.empty() ? "Unknown"
                                                 : plain(axis.units, true);
  return text + fmt::format("wavelength units = {}\n", units) +
         list_entry("wavelength", wavelengths);
}

/// `map info` from the projection's name, and what follows the numbers.
std::string map_info_entry(const std::string& path, std::string_view name, const gdal::Transform& t,
                           std::string rest) {
  double width = t[1];
  double height = -t[5];
  if (t[2] != 0 || t[4] != 0) {
    width = std::hypot(t[1], t[4]);
    height = std::hypot(t[2], t[5]);
    const double angle = std::atan2(t[4], t[1]);
    if (std::hypot(t[2] - height * std::sin(angle), t[5] + height * std::cos(angle)) >
        1e-9 * height) {
      throw UsageError(
          fmt::format("{}: ENVI can't hold sheared or mirrored pixels; write GeoTIFF", path));
    }
    rest += fmt::format(", rotation={:.15g}", angle / kDegree);
  }
  return fmt::format("map info = {{{}, 1, 1, {}, {}, {}, {}{}}}\n", name, t[0], t[3], width, height,
                     rest);
}

std::string braced_entry(std::string_view key, std::string_view text) {
  return text.empty() ? "" : fmt::format("{} = {{{}}}\n", key, plain(text, false));
}

std::string map_entries(const std::string& path, const Output& output, const RasterLayout& layout,
                        std::vector<std::string>& notices) {
  const Georeference* source = inherited_georeference(output);
  if (const auto transform = layout.transform();
      transform && source != nullptr && !source->map_info.empty()) {
    std::string name;
    std::string rest;
    int position = 0;
    for (const std::string_view item : split(source->map_info, ',')) {
      const bool keyed = item.find('=') != std::string_view::npos;
      if (!keyed && position++ < 7) {
        if (position == 1) name = item;
      } else if (!squeeze(item).starts_with("rotation")) {
        rest += fmt::format(", {}", item);
      }
    }
    return map_info_entry(path, name, *transform, rest) +
           braced_entry("projection info", source->projection_info) +
           braced_entry("coordinate system string", source->wkt);
  }
  RasterLayout::Placement placed = layout.placement();
  notices = std::move(placed.notices);
  if (!placed.transform) return "";
  const CrsInfo crs = placed.crs.value_or(CrsInfo{});
  const bool wgs84 = !placed.crs || proj_parameter(crs.proj, "datum") == "WGS84";
  std::string name = placed.crs ? plain(crs.name, true) : "Arbitrary";
  std::string rest;
  if (crs.is_geographic || placed.geographic) {
    name = "Geographic Lat/Lon";
    rest = wgs84 ? ", WGS-84, units=Degrees" : ", units=Degrees";
  } else {
    if (proj_parameter(crs.proj, "proj") == "utm" && wgs84) {
      name = "UTM";
      rest = fmt::format(", {}, {}, WGS-84", proj_parameter(crs.proj, "zone").value_or(""),
                         proj_parameter(crs.proj, "south") ? "South" : "North");
    }
    const double unit = placed.crs ? crs.unit : in_metres(layout.columns.axis->units).value_or(0);
    rest += unit == 1                                ? ", units=Meters"
            : unit == 1000                           ? ", units=Km"
            : unit == 0.3048                         ? ", units=Feet"
            : std::abs(unit - 1200.0 / 3937) < 1e-12 ? ", units=US survey foot"
                                                     : "";
  }
  return map_info_entry(path, name, *placed.transform, rest) +
         braced_entry("coordinate system string",
                      placed.crs ? find_crs(crs.wkt)->old_wkt(Crs::Dialect::esri) : "");
}

class EnviWriter final : public Writer {
 public:
  EnviWriter(const Paths& paths, const Output& output, RasterLayout layout, bool library)
      : path_(paths.data),
        layout_(std::move(layout)),
        value_size_(stored_size(output)),
        data_(paths.data, companions_of(paths.data)),
        header_(paths.header) {
    std::string text = "ENVI\n" + braced_entry("description", history_of(output));
    text += fmt::format(
        "samples = {}\nlines = {}\nbands = {}\nheader offset = 0\nfile type = ENVI {}\n"
        "data type = {}\ninterleave = bsq\nbyte order = {}\n",
        layout_.columns.range.count, layout_.rows.range.count, layout_.bands.range.count,
        library ? "Spectral Library" : "Standard",
        output.counts      ? 14
        : value_size_ == 4 ? 4
                           : 5,
        std::endian::native == std::endian::big ? 1 : 0);
    if (!output.counts) text += "data ignore value = NaN\n";
    if (!output.info.units.empty())
      text += fmt::format("data units = {}\n", plain(output.info.units, false));
    if (library) {
      text += list_entry("spectra names", layout_.names(layout_.rows)) +
              spectral_entries(layout_.columns);
    } else {
      text += map_entries(path_, output, layout_, notices_) +
              list_entry("band names", layout_.names(layout_.bands)) +
              spectral_entries(layout_.bands);
    }
    header_.append(text);
    data_.require_space(cell_count(output.box) * value_size_);
  }

  void write(const Box& block, const void* values) override {
    const Index width = layout_.columns.range.count;
    layout_.rearrange(block, values, [&](const gdal::Window& window, const void* plane) {
      const auto& [band, rows, columns] = window;
      const Index together = columns.count == width ? rows.count : 1;
      for (Index j = 0; j < rows.count; j += together) {
        const Index row = band.begin * layout_.rows.range.count + rows.begin + j;
        data_.write_at((row * width + columns.begin) * value_size_,
                       static_cast<const char*>(plane) + j * columns.count * value_size_,
                       together * columns.count * value_size_);
      }
    });
  }

  void finish() override { StagedFile::commit_all({&data_.close(), &header_.close()}); }

  std::vector<std::string> notices() const override { return notices_; }

 private:
  std::string path_;
  RasterLayout layout_;
  Index value_size_;
  OutputFile data_;
  OutputFile header_;
  std::vector<std::string> notices_;
};

}  // namespace

std::vector<std::string> envi_files(const std::string& path) {
  const Paths paths = choose_paths(path);
  std::vector<std::string> files = companions_of(paths.data);
  files.insert(files.end(), {paths.data, paths.header});
  return files;
}

std::unique_ptr<Writer> envi_writer(const std::string& path, const Output& output) {
  return std::make_unique<EnviWriter>(checked_paths(path), output,
                                      RasterLayout::image(path, output), false);
}

std::unique_ptr<Writer> envi_library_writer(const std::string& path, const Output& output) {
  return std::make_unique<EnviWriter>(checked_paths(path), output,
                                      RasterLayout::library(path, output), true);
}

}  // namespace sounder::io
