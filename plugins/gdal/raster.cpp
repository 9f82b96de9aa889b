#include <cpl_string.h>
#include <gdal.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/base/error.h"
#include "plugins/gdal/module.h"

namespace sounder::gdal {
namespace {

using io::StoredType;

/// By `StoredType`. Before GDAL 3.7 a signed byte is a byte with a note.
constexpr std::array<const char*, 10> kTypeNames{"Int8",   "Byte",  "Int16",  "UInt16",  "Int32",
                                                 "UInt32", "Int64", "UInt64", "Float32", "Float64"};

[[noreturn]] void fail() {
  const std::string cause = CPLGetLastErrorMsg();
  throw DataError(cause.empty() ? "GDAL gives no cause" : cause);
}

void check(CPLErr status) {
  if (status >= CE_Failure) fail();
}

std::string text(const char* value) { return value != nullptr ? value : ""; }

std::vector<Attribute> metadata(GDALMajorObjectH object, const char* domain = nullptr) {
  std::vector<Attribute> items;
  for (CSLConstList item = GDALGetMetadata(object, domain); item != nullptr && *item != nullptr;
       ++item) {
    const std::string line = *item;
    const std::size_t equals = line.find('=');
    if (equals != std::string::npos)
      items.push_back({line.substr(0, equals), line.substr(equals + 1)});
  }
  return items;
}

void set_metadata(GDALMajorObjectH object, const std::vector<Attribute>& items) {
  for (const auto& [name, value] : items) {
    check(GDALSetMetadataItem(object, name.c_str(), value.c_str(), nullptr));
  }
}

StoredType stored_type(GDALRasterBandH band) {
  if (text(GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE")) == "SIGNEDBYTE") {
    return StoredType::i8;
  }
  const std::string name = text(GDALGetDataTypeName(GDALGetRasterDataType(band)));
  const auto* found = std::find(kTypeNames.begin(), kTypeNames.end(), name);
  if (found == kTypeNames.end()) throw DataError("its values are " + name + ", not real numbers");
  return static_cast<StoredType>(found - kTypeNames.begin());
}

BandInfo describe(GDALRasterBandH band, StoredType type) {
  int has_no_data = 0;
  const io::Exact no_data =
      type == StoredType::i64   ? io::Exact(GDALGetRasterNoDataValueAsInt64(band, &has_no_data))
      : type == StoredType::u64 ? io::Exact(GDALGetRasterNoDataValueAsUInt64(band, &has_no_data))
                                : io::Exact(GDALGetRasterNoDataValue(band, &has_no_data));
  BandInfo info{text(GDALGetDescription(band)),
                text(GDALGetRasterUnitType(band)),
                text(GDALGetColorInterpretationName(GDALGetRasterColorInterpretation(band))),
                has_no_data != 0 ? std::optional(no_data) : std::nullopt,
                GDALGetRasterScale(band, nullptr),
                GDALGetRasterOffset(band, nullptr),
                metadata(band)};
  for (Attribute& item : metadata(band, "IMAGERY")) info.metadata.push_back(std::move(item));
  if (GDALGetBandNumber(band) == 1) info.classes = classes_of(band, info.no_data);
  return info;
}

class GdalRaster final : public Raster {
 public:
  explicit GdalRaster(GDALDatasetH dataset) : dataset_(dataset) {
    if (dataset_ == nullptr) fail();
  }
  ~GdalRaster() override {
    if (dataset_ != nullptr) GDALClose(dataset_);
  }
  GdalRaster(const GdalRaster&) = delete;
  GdalRaster& operator=(const GdalRaster&) = delete;

  RasterInfo info() override {
    RasterInfo info{GDALGetRasterXSize(dataset_), GDALGetRasterYSize(dataset_)};
    for (int n = 0; n < GDALGetRasterCount(dataset_); ++n) {
      if (n == 0) info.type = stored_type(band(0));
      info.bands.push_back(describe(band(n), info.type));
    }
    info.metadata = metadata(dataset_);
    for (Attribute& item : metadata(dataset_, "ENVI")) {
      if (item.name.starts_with("wavelength") || item.name == "fwhm" || item.name == "bbl")
        info.metadata.push_back(std::move(item));
    }
    describe_place(dataset_, info);
    info.has_mask = !info.bands.empty() &&
                    (GDALGetMaskFlags(band(0)) & (GMF_PER_DATASET | GMF_ALL_VALID | GMF_ALPHA)) ==
                        GMF_PER_DATASET;
    for (const auto& [key, value] : metadata(dataset_, "SUBDATASETS")) {
      if (key.ends_with("_NAME")) info.subdatasets.push_back({value});
      if (key.ends_with("_DESC") && !info.subdatasets.empty())
        info.subdatasets.back().value = value;
    }
    return info;
  }

  void read(const Window& window, void* out) override { transfer(GF_Read, window, out); }

  void read_mask(const Window& window, std::uint8_t* out) override {
    const auto& [bands, rows, columns] = window;
    CPLErrorReset();
    check(GDALRasterIO(GDALGetMaskBand(band(0)), GF_Read, columns.begin, rows.begin, columns.count,
                       rows.count, out, columns.count, rows.count, GDT_Byte, 0, 0));
  }

  void write(const Window& window, const void* values) override {
    transfer(GF_Write, window, const_cast<void*>(values));
  }

  void close() override {
    CPLErrorReset();
    GDALClose(std::exchange(dataset_, nullptr));
    check(CPLGetLastErrorType());
  }

  void set_info(const RasterInfo& info) {
    const io::ImagePlace& place = info.place;
    if (auto transform = place.transform) {
      check(GDALSetGeoTransform(dataset_, transform->data()));
      if (!place.crs.empty()) check(GDALSetProjection(dataset_, place.crs.c_str()));
    } else if (!place.points.empty()) {
      std::string unnamed;
      std::vector<GDAL_GCP> points;
      for (const auto& [pixel, map] : place.points)
        points.push_back({unnamed.data(), unnamed.data(), pixel.x, pixel.y, map.x, map.y, 0});
      check(
          GDALSetGCPs(dataset_, static_cast<int>(points.size()), points.data(), place.crs.c_str()));
    }
    set_metadata(dataset_, info.metadata);
    for (int n = 0; n < std::ssize(info.bands); ++n) {
      const BandInfo& own = info.bands[n];
      GDALSetDescription(band(n), own.description.c_str());
      if (!own.units.empty()) check(GDALSetRasterUnitType(band(n), own.units.c_str()));
      if (own.no_data) check(GDALSetRasterNoDataValue(band(n), static_cast<double>(*own.no_data)));
      set_metadata(band(n), own.metadata);
    }
  }

 private:
  GDALRasterBandH band(int index) const { return GDALGetRasterBand(dataset_, index + 1); }

  void transfer(GDALRWFlag direction, const Window& window, void* values) {
    const auto& [bands, rows, columns] = window;
    std::vector<int> numbers(bands.count);
    std::iota(numbers.begin(), numbers.end(), bands.begin + 1);
    CPLErrorReset();
    check(GDALDatasetRasterIOEx(dataset_, direction, columns.begin, rows.begin, columns.count,
                                rows.count, values, columns.count, rows.count,
                                GDALGetRasterDataType(band(0)), bands.count, numbers.data(), 0, 0,
                                0, nullptr));
  }

  GDALDatasetH dataset_;
};

}  // namespace

std::unique_ptr<Raster> open_raster(const std::string& name) {
  CPLErrorReset();
  return std::make_unique<GdalRaster>(
      GDALOpenEx(name.c_str(), GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, nullptr, nullptr, nullptr));
}

std::unique_ptr<Raster> create_raster(const std::string& path, const RasterInfo& info) {
  constexpr std::array<const char*, 4> kOptions{"INTERLEAVE=BAND", "BIGTIFF=IF_SAFER",
                                                "PHOTOMETRIC=MINISBLACK", nullptr};
  const GDALDataType type =
      GDALGetDataTypeByName(kTypeNames.at(static_cast<std::size_t>(info.type)));
  CPLErrorReset();
  auto raster = std::make_unique<GdalRaster>(GDALCreate(GDALGetDriverByName("GTiff"), path.c_str(),
                                                        info.width, info.height, info.bands.size(),
                                                        type, kOptions.data()));
  raster->set_info(info);
  return raster;
}

}  // namespace sounder::gdal
