#include "core/io/gdal/raster_field.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <list>
#include <mutex>

#include "core/base/error.h"
#include "core/io/encoding.h"
#include "core/io/gdal/loader.h"

namespace sounder::gdal {
namespace {

/// Open files that no thread is using. A reader takes one out, so several threads decompress one
/// file at once, and a series of any length holds few descriptors.
class IdleRasters {
 public:
  std::unique_ptr<Raster> take(std::uint64_t field) {
    const std::scoped_lock lock(mutex_);
    const auto found =
        std::find_if(idle_.begin(), idle_.end(), [&](const Entry& e) { return e.first == field; });
    if (found == idle_.end()) return nullptr;
    std::unique_ptr<Raster> raster = std::move(found->second);
    idle_.erase(found);
    return raster;
  }

  void give_back(std::uint64_t field, std::unique_ptr<Raster> raster) {
    const std::scoped_lock lock(mutex_);
    idle_.emplace_front(field, std::move(raster));
    if (idle_.size() > kMost) idle_.pop_back();
  }

  void forget(std::uint64_t field) {
    const std::scoped_lock lock(mutex_);
    idle_.remove_if([&](const Entry& entry) { return entry.first == field; });
  }

 private:
  static constexpr std::size_t kMost = 16;
  using Entry = std::pair<std::uint64_t, std::unique_ptr<Raster>>;

  std::mutex mutex_;
  /// By the field's id, the latest first.
  std::list<Entry> idle_;
};

IdleRasters& idle_rasters() {
  // Never destroyed, as GDAL's own state may be gone by then.
  static auto* const rasters = new IdleRasters;
  return *rasters;
}

/// Gives the plug-in's errors the name that the user knows the file by.
template <class Action>
auto naming(const io::KnownFile& file, Action action) {
  const Plugin& plugin = require_plugin(file.path);
  try {
    return action(plugin);
  } catch (const DataError& error) {
    io::refuse(file.path, io::to_utf8(error.what()));
  }
}

class RasterField final : public Field {
 public:
  RasterField(FieldInfo info, StoredRaster stored)
      : Field(std::move(info)), stored_(std::move(stored)) {}
  ~RasterField() override { idle_rasters().forget(id()); }

  void read(const Box& box, void* out) const override {
    if (cell_count(box) == 0) return;
    const io::InputFile unchanged(stored_.file);
    const std::size_t rank = box.size();
    const Window window{stored_.decoders.size() > 1 ? box[rank - 3] : Range{0, 1}, box[rank - 2],
                        box[rank - 1]};
    const Index plane = window.rows.count * window.columns.count;
    const Index size = io::stored_size(stored_.decoders[0].type);
    std::vector<std::byte> bytes(cell_count(box) * size);
    std::vector<std::uint8_t> mask(stored_.has_mask ? plane : 0);
    std::vector<std::byte> alpha(stored_.alpha ? plane * size : 0);
    naming(stored_.file, [&](const Plugin& plugin) {
      std::unique_ptr<Raster> raster = idle_rasters().take(id());
      if (!raster) raster = plugin.open(stored_.name);
      const auto read_bands = [&](Range bands, std::byte* into) {
        if (bands.count > 0) raster->read({bands, window.rows, window.columns}, into);
      };
      // In the file, the bands beyond the alpha band come one later.
      const auto [first, count] = window.bands;
      const Index before =
          std::clamp<Index>(stored_.alpha.value_or(first + count) - first, 0, count);
      read_bands({first, before}, bytes.data());
      read_bands({first + before + 1, count - before}, bytes.data() + before * plane * size);
      if (stored_.alpha) read_bands({*stored_.alpha, 1}, alpha.data());
      if (!mask.empty()) raster->read_mask(window, mask.data());
      idle_rasters().give_back(id(), std::move(raster));
    });
    if (stored_.alpha) {
      mask.resize(plane, 1);
      io::with_stored_type(stored_.decoders[0].type, [&]<class T>(T opacity) {
        for (Index n = 0; n < plane; ++n) {
          std::memcpy(&opacity, &alpha[n * size], sizeof opacity);
          if (opacity == 0) mask[n] = 0;
        }
      });
    }
    with_type(precision(), [&]<class T>(T) {
      for (Index b = 0; b < window.bands.count; ++b) {
        T* values = static_cast<T*>(out) + b * plane;
        stored_.decoders[window.bands.begin + b].decode(&bytes[b * plane * size], size, plane,
                                                        values);
        for (std::size_t n = 0; n < mask.size(); ++n) {
          if (mask[n] == 0) values[n] = NAN;
        }
      }
    });
  }

 private:
  StoredRaster stored_;
};

void make_utf8(std::vector<Attribute>& metadata) {
  for (auto& [name, value] : metadata) {
    name = io::to_utf8(name);
    value = io::to_utf8(value);
  }
}

}  // namespace

RasterInfo describe_raster(const io::KnownFile& file, const std::string& name) {
  RasterInfo info = naming(file, [&](const Plugin& plugin) { return plugin.open(name)->info(); });
  make_utf8(info.metadata);
  for (BandInfo& band : info.bands) {
    band.description = io::to_utf8(band.description);
    band.units = io::to_utf8(band.units);
    make_utf8(band.metadata);
    for (io::ClassEntry& own : band.classes) own.name = io::to_utf8(own.name);
  }
  return info;
}

void read_window(const io::KnownFile& file, const Window& window, void* out) {
  naming(file, [&](const Plugin& plugin) { plugin.open(file.location)->read(window, out); });
}

FieldPtr raster_field(FieldInfo info, StoredRaster raster) {
  for (io::Decoder& decoder : raster.decoders) decoder.fit_precision();
  const bool wide = std::ranges::any_of(raster.decoders, &io::Decoder::wide);
  for (io::Decoder& decoder : raster.decoders) decoder.wide = wide;
  info.whole = std::ranges::all_of(raster.decoders, [](const io::Decoder& own) {
    return io::is_integer(own.type) && own.scale == 1 && own.offset == 0;
  });
  info.precision = raster.decoders.at(0).precision();
  return std::make_shared<RasterField>(std::move(info), std::move(raster));
}

}  // namespace sounder::gdal
