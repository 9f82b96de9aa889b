#pragma once

#include <span>

#include "core/io/products/product.h"
#include "core/io/reader.h"

namespace sounder::products {

/// A file by itself, or a member of an archive.
struct ProductFile {
  /// The path of the file or the archive, as the user would write it.
  std::string path;
  /// Its path within the archive; or "".
  std::string member = {};

  /// For people, and to tell which files lie together.
  std::string whole() const { return member.empty() ? path : path + "/" + member; }
  /// The name to pass to GDAL to open this file.
  std::string opener() const;
};

struct Scene {
  const Product* product;
  /// Both empty if its metadata are absent.
  ProductFile metadata;
  Items items;
  std::vector<std::pair<LayerName, ProductFile>> rasters;
};

/// Whether it is a product's metadata or raster, or a folder or an archive that holds any.
bool recognises(const io::Probe& probe);

/// A file of metadata, a folder or an archive stands for all the rasters that are there. A raster
/// stands for itself, and finds its metadata. Throws DataError.
std::vector<Scene> find_scenes(std::span<const std::string> paths);

/// In reader.cpp. Each scene is a data set.
std::vector<Dataset> open(std::span<const std::string> paths, const Source& source);
std::vector<std::string> files(const std::string& path);

}  // namespace sounder::products
