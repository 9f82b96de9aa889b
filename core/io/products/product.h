#pragma once

#include <cmath>
#include <map>
#include <optional>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/metadata.h"

namespace sounder::products {

/// What a raster's name tells.
struct LayerName {
  /// The same for all files of one scene.
  std::string scene;
  /// "SR_B4", "QA_PIXEL", "B8A".
  std::string layer;
};

/// How one raster of a scene is read.
struct Layer {
  /// The name of the layer's variable; or of its band, if it has a wavelength.
  std::string name;
  std::string long_name = {};
  std::string units = {};
  double scale = 1;
  double offset = 0;
  /// Stored values that are missing.
  std::vector<double> fills = {};
  /// In nm.
  std::optional<double> wavelength = std::nullopt;
  double width = 0;
  std::vector<Attribute> attributes = {};
};

/// A scene's metadata, by the names of its items.
using Items = std::map<std::string, std::string, std::less<>>;

/// A satellite product that comes as a raster for each layer, and a file of metadata. A new one is
/// a file in this folder, named below and in the table in scenes.cpp. The functions that take text
/// throw DataError with the cause alone.
struct Product {
  /// None if a raster of that name isn't this product's.
  std::optional<LayerName> (*name_of)(const std::string& file);
  /// Whether a file of that name may hold its metadata.
  bool (*may_describe)(const std::string& file);
  /// Parses the metadata into items, among them "scene" and "time". Empty if the text isn't this
  /// product's metadata.
  Items (*parse)(std::string_view text);
  /// `items` are empty if the metadata are absent. None for a layer that isn't data.
  std::optional<Layer> (*layer)(const LayerName& name, const Items& items, io::Notices& notices);
};

extern const Product landsat;
extern const Product sentinel2;

/// The item `key` as a number. Throws DataError if it is absent or no number.
inline double number_of(const Items& items, const std::string& key) {
  const auto found = items.find(key);
  const double value = found == items.end() ? NAN : parse_number(found->second).value_or(NAN);
  if (!std::isfinite(value)) throw DataError("its metadata have no number for " + key);
  return value;
}

}  // namespace sounder::products
