#include "core/io/gdal/reader.h"

#include <fmt/core.h>

#include "core/io/encoding.h"
#include "core/io/envi/partner.h"
#include "core/io/gdal/formats.h"
#include "core/io/gdal/raster_field.h"
#include "core/io/time/time_axis.h"

namespace sounder::gdal {
namespace {

using namespace std::string_view_literals;

bool is_hdf4(std::string_view head) { return head.starts_with("\x0e\x03\x13\x01"); }

bool is_tiff(std::string_view head) {
  head = head.substr(0, 4);
  return head == "II*\0"sv || head == "MM\0*"sv || head == "II+\0"sv || head == "MM\0+"sv;
}

bool is_jpeg_2000(std::string_view head) { return head.starts_with("\0\0\0\x0cjP  "sv); }

/// The file that GDAL reads, given that or its header.
std::string raster_of(const std::string& path) {
  std::string tiff = envi::find_tiff(path);
  return tiff.empty() ? path : tiff;
}

envi::Header header_beside(const std::string& path, const RasterInfo& info, io::Notices& notices) {
  const std::string found = envi::find_tiff_header(path);
  if (found.empty()) return {};
  envi::Header header = envi::Header::read(found, notices);
  if (header.integer("samples") == info.width && header.integer("lines") == info.height &&
      header.integer("bands") == std::ssize(info.bands)) {
    return header;
  }
  notices.push_back(fmt::format("{} describes an image of another size, and is ignored.", found));
  return {};
}

}  // namespace

std::optional<double> stated_date(const std::vector<Attribute>& metadata) {
  // Not TIFFTAG_DATETIME, which is when the file was written.
  for (const std::string_view key :
       {"rangebeginningdate", "acquisitiondatetime", "acquisitiondate", "dateacquired",
        "sensingtime", "timecoveragestart", "starttime", "date", "time"}) {
    for (const auto& [name, value] : metadata) {
      if (io::lower_alnum(name) != key) continue;
      if (const auto instant = find_date(value)) return instant;
    }
  }
  return std::nullopt;
}

bool recognises(const io::Probe& probe) {
  return is_tiff(probe.head) || is_hdf4(probe.head) || is_jpeg_2000(probe.head) ||
         (envi::is_header(probe.head) && !envi::find_tiff(probe.path).empty());
}

std::vector<std::string> files(const std::string& path) {
  std::vector<std::string> all{raster_of(path)};
  if (const std::string header = envi::find_tiff_header(all[0]); !header.empty())
    all.push_back(header);
  return all;
}

Dataset open(const std::string& given, const Source& source) {
  const std::string path = raster_of(given);
  const io::InputFile input(path);
  const io::KnownFile file = input.known();
  const RasterInfo info = describe_raster(file, file.location);
  Dataset dataset{.paths = {path}, .attributes = info.metadata};
  // The files of a series are put in order by this attribute, or else by their names.
  if (const auto date = stated_date(info.metadata)) {
    std::erase_if(dataset.attributes,
                  [](auto& item) { return item.name == "time_coverage_start"; });
    dataset.attributes.push_back(
        {"time_coverage_start", format_instants({*date}, Calendar::standard)[0]});
  }
  if (is_hdf4(input.head(4))) {
    read_hdf4(file, info, source, dataset);
    return dataset;
  }
  const envi::Header header = header_beside(path, info, dataset.notices);
  dataset.attributes.insert(dataset.attributes.end(), header.entries().begin(),
                            header.entries().end());
  read_geotiff(file, info, header, source, dataset);
  return dataset;
}

}  // namespace sounder::gdal
