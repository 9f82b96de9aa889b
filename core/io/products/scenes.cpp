#include "core/io/products/scenes.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/io/encoding.h"
#include "core/io/gdal/loader.h"
#include "core/io/raw/input_file.h"

namespace sounder::products {
namespace {

namespace fs = std::filesystem;

constexpr std::array kProducts{&landsat, &sentinel2};
constexpr Index kLargestMetadata = 16'000'000;
/// From Sentinel-2's metadata down to GRANULE/…/IMG_DATA/R10m.
constexpr int kDeepestRaster = 4;

std::string base_name(const std::string& path) { return path.substr(path.rfind('/') + 1); }

bool is_raster(const std::string& name) {
  return std::ranges::any_of(kProducts,
                             [&](const Product* own) { return own->name_of(name).has_value(); });
}

bool may_describe(const std::string& name) {
  return std::ranges::any_of(kProducts,
                             [&](const Product* own) { return own->may_describe(name); });
}

bool is_archive(const io::Probe& probe) {
  const std::string name = to_lower(probe.path);
  return probe.head.starts_with("PK\3\4") ||
         (probe.head.size() > 262 && probe.head.substr(257, 5) == "ustar") ||
         (probe.head.starts_with("\x1f\x8b") &&
          (name.ends_with(".tar.gz") || name.ends_with(".tgz")));
}

std::string archive_opener(const std::string& path) {
  const io::InputFile file(path);
  return (file.head(2) == "PK" ? "/vsizip/{" : "/vsitar/{") + file.known().location + "}";
}

/// It goes into `any_depth` levels of any folders, and further only into those of a product.
void list_folder(const fs::path& folder, int any_depth, int depth,
                 std::vector<ProductFile>& found) {
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const std::string name = entry->path().filename();
    std::error_code broken;
    const bool is_own =
        io::is_one_of(name, "GRANULE IMG_DATA R10m R20m R60m") || folder.filename() == "GRANULE";
    if (is_raster(name) || may_describe(name)) {
      found.push_back({folder / name});
    } else if ((any_depth > 0 || (is_own && depth > 0)) && entry->is_directory(broken)) {
      list_folder(folder / name, any_depth - 1, any_depth > 0 ? depth : depth - 1, found);
    }
  }
}

/// The products' files in a folder or an archive.
std::vector<ProductFile> files_in(const std::string& path) {
  std::vector<ProductFile> found;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) {
    list_folder(path, 1, kDeepestRaster, found);
  } else {
    for (const std::string& member :
         gdal::require_plugin(path).list_archive(archive_opener(path))) {
      const bool stays_inside =
          !member.starts_with('/') && std::ranges::count(split(member, '/'), "..") == 0;
      if (stays_inside && (is_raster(base_name(member)) || may_describe(base_name(member))))
        found.push_back({path, member});
    }
  }
  std::ranges::sort(found, {}, &ProductFile::whole);
  return found;
}

/// With a slash at its end.
std::string folder_of(const ProductFile& file) {
  const std::string whole = fs::absolute(file.whole()).lexically_normal();
  return whole.substr(0, whole.rfind('/') + 1);
}

class SceneFinder {
 public:
  void add(const std::string& path) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored) && is_raster(base_name(path)))
      return add_lone_raster(path);
    const Scene* described = fs::is_directory(path, ignored) || !may_describe(base_name(path))
                                 ? nullptr
                                 : add_metadata({path});
    std::vector<ProductFile> files;
    if (may_describe(base_name(path))) {
      if (described == nullptr)
        io::refuse(path, "these are no metadata of Landsat Collection 2 or Sentinel-2");
      list_folder(fs::path(path).parent_path(), 0, kDeepestRaster, files);
    } else {
      files = files_in(path);
    }
    const std::string only = described != nullptr ? described->items.at("scene") : "";
    for (const ProductFile& file : files) {
      if (only.empty() && may_describe(base_name(file.whole()))) add_metadata(file);
    }
    bool has_any = false;
    for (const ProductFile& file : files) has_any = add_raster(file, only) || has_any;
    if (!has_any) io::refuse(path, "none of the scene's bands is there");
  }

  std::vector<Scene> finish() {
    std::erase_if(scenes_, [](const Scene& own) { return own.rasters.empty(); });
    return std::move(scenes_);
  }

 private:
  void add_lone_raster(const std::string& path) {
    fs::path folder = fs::absolute(path).lexically_normal().parent_path();
    for (int depth = 0; depth <= kDeepestRaster; ++depth, folder = folder.parent_path()) {
      std::vector<ProductFile> files;
      if (searched_.insert(folder).second) list_folder(folder, 0, 0, files);
      for (const ProductFile& file : files) {
        const std::string name = base_name(file.path);
        // Landsat's metadata files are named after their scenes, so those of other scenes needn't
        // be read.
        if (may_describe(name) && (!name.starts_with('L') || depth == 0)) add_metadata(file);
      }
    }
    add_raster({path}, "");
  }

  /// Null if it describes no scene.
  const Scene* add_metadata(const ProductFile& file) {
    try {
      const std::string text =
          io::decode_text(file.member.empty() ? io::InputFile(file.path).head(kLargestMetadata)
                                              : gdal::require_plugin(file.path).read_member(
                                                    file.opener(), kLargestMetadata));
      for (const Product* product : kProducts) {
        Items items = product->parse(text);
        if (items.empty() || items.at("scene").empty()) continue;
        // Landsat has the same as text and as XML.
        const auto twin = std::ranges::find_if(scenes_, [&](const Scene& own) {
          return !own.items.empty() && own.items.at("scene") == items.at("scene") &&
                 folder_of(own.metadata) == folder_of(file);
        });
        return twin != scenes_.end()
                   ? &*twin
                   : &scenes_.emplace_back(Scene{product, file, std::move(items), {}});
      }
    } catch (const DataError& error) {
      io::refuse(file.whole(), error.what());
    }
    return nullptr;
  }

  /// Adds a raster to the scene whose metadata lie in the nearest folder above it. Returns false if
  /// the file is no raster, or if `only` names another scene.
  bool add_raster(const ProductFile& file, const std::string& only) {
    for (const Product* product : kProducts) {
      const std::optional<LayerName> name = product->name_of(base_name(file.whole()));
      if (!name || (!only.empty() && name->scene != only)) continue;
      const auto nearness = [&](const Scene& own) -> std::size_t {
        if (own.items.empty()) return own.rasters[0].first.scene == name->scene ? 1 : 0;
        const std::string top = folder_of(own.metadata);
        return own.items.at("scene") == name->scene && folder_of(file).starts_with(top)
                   ? 1 + top.size()
                   : 0;
      };
      auto scene = std::ranges::max_element(scenes_, {}, nearness);
      if (scene == scenes_.end() || nearness(*scene) == 0)
        scene = scenes_.insert(scenes_.end(), {product, {}, {}, {}});
      scene->rasters.emplace_back(*name, file);
      return true;
    }
    return false;
  }

  std::vector<Scene> scenes_;
  std::set<fs::path> searched_;
};

}  // namespace

std::string ProductFile::opener() const {
  return member.empty() ? io::InputFile(path).known().location
                        : archive_opener(path) + "/" + member;
}

bool recognises(const io::Probe& probe) {
  if (probe.is_folder || is_archive(probe)) return !files_in(probe.path).empty();
  return is_raster(base_name(probe.path)) || may_describe(base_name(probe.path));
}

std::vector<Scene> find_scenes(std::span<const std::string> paths) {
  SceneFinder finder;
  for (const std::string& path : paths) finder.add(path);
  return finder.finish();
}

}  // namespace sounder::products
