#include "core/spectral/labels.h"

#include <fmt/ranges.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compute/boxes.h"
#include "core/compute/computed_field.h"
#include "core/geo/crs.h"
#include "core/geo/ground.h"
#include "core/geo/region.h"
#include "core/io/vectors/vector_file.h"
#include "core/spectral/definition.h"

namespace sounder::spectral {
namespace {

constexpr std::size_t kMostLabels = 256;

struct Labelled {
  /// As the file first spells it.
  std::string name;
  GeoLine points;
  bool has_polygons = false;
};

/// In the order of their names, whose letter case doesn't count.
std::vector<Labelled> shapes_by_label(const LabelFile& file) {
  std::map<std::string, Labelled> all;
  std::set<std::string> attributes;
  const auto layers = io::read_features(file.path);
  for (const io::FeatureLayer& layer : *layers) {
    attributes.insert(layer.attributes.begin(), layer.attributes.end());
    const auto column = io::find_attribute(layer, file.attribute);
    const auto crs = find_crs(layer.crs);
    for (const io::Feature& feature : layer.features) {
      const std::string name(column ? trim(feature.values[*column]) : "");
      if (name.empty()) continue;
      Labelled& own = all.try_emplace(to_lower(name), Labelled{name}).first->second;
      own.has_polygons = own.has_polygons || !feature.polygons.empty();
      for (Point at : feature.points) {
        if (crs) crs->to_lon_lat({&at.x, 1}, {&at.y, 1});
        own.points.push_back({at.x, at.y});
      }
    }
  }
  if (all.empty()) {
    throw UsageError(fmt::format("{}: no shape has a value for '{}'; the attributes are {}",
                                 file.path, file.attribute, fmt::join(attributes, ", ")));
  }
  if (all.size() > kMostLabels) {
    throw UsageError(fmt::format("{}: '{}' has {} values, and there can be {} labels", file.path,
                                 file.attribute, all.size(), kMostLabels));
  }
  std::vector<Labelled> ordered;
  for (auto& [key, own] : all) ordered.push_back(std::move(own));
  return ordered;
}

struct PixelLabels {
  std::vector<std::string> names;
  /// A position among the names, or missing.
  PixelArray<float> labels;
};

Task<PixelLabels> label_pixels(Session& session, Cube cube, LabelFile file) {
  constexpr float kDisputed = -1;
  const FieldInfo cells = cube.map_info("", "", "");
  const GroundPtr ground = Ground::of(cells);
  if (!ground->is_on_earth())
    throw UsageError("labels from a file need an image that has a place on the Earth");
  const bool is_large = cube.pixels() * sizeof(float) > session.room() / 2;
  PixelLabels own{
      {}, PixelArray<float>(cube.pixels(), is_large ? PixelStorage::disk : PixelStorage::memory)};
  const PixelWalk walk(session, own.labels);
  const PixelWalk::Work clear = [&](Range part) {
    std::fill_n(own.labels.data() + part.begin, part.count, NAN);
  };
  co_await walk.through(cube.pixels(), clear);
  const MapProjection map = ground->default_map();
  const CellLocatorPtr locator = ground->locator(map);
  for (const Labelled& shapes : shapes_by_label(file)) {
    const auto number = static_cast<float>(own.names.size());
    own.names.push_back(shapes.name);
    const auto mark = [&](Index pixel) {
      float& label = own.labels[pixel];
      label = std::isnan(label) || label == number ? number : kDisputed;
    };
    for (const LonLat place : shapes.points) {
      const std::optional<Point> at = map.forward(place.longitude, place.latitude);
      const Index cell = at ? locator->find(at->x, at->y) : -1;
      const Index row = cell / ground->nx();
      const Index column = cell % ground->nx();
      if (cell >= 0 && cube.rows().holds({row, 1}) && cube.columns().holds({column, 1}))
        mark((row - cube.rows().begin) * cube.columns().count + column - cube.columns().begin);
    }
    if (!shapes.has_polygons) continue;
    const FieldPtr inside =
        region_field("", file.path, {file.attribute + "=" + shapes.name}, cells);
    Index done = 0;
    for (const Box& box : split_box({cube.rows(), cube.columns()}, Index{1} << 18)) {
      std::vector<float> holds(cell_count(box));
      inside->read(box, holds.data());
      for (const float value : holds) {
        if (value > 0) mark(done);
        ++done;
      }
      own.labels.rest();
      co_await session.pause();
    }
  }
  const PixelWalk::Work settle = [&](Range part) {
    float* first = own.labels.data() + part.begin;
    std::replace(first, first + part.count, kDisputed, NAN);
  };
  co_await walk.through(cube.pixels(), settle);
  co_return own;
}

}  // namespace

Task<Training> train_on(Session& session, Cube cube, LabelFile file) {
  const Strips strips = co_await Strips::open(session, cube);
  const PixelLabels known = co_await label_pixels(session, cube, file);
  const std::vector<kernel::BandSums> sums =
      co_await strips.sum_classes(known.labels, static_cast<int>(known.names.size()));
  Training training;
  std::vector<std::string> scarce;
  std::vector<double> mean(strips.band_count());
  for (std::size_t k = 0; k < known.names.size(); ++k) {
    const kernel::BandSums* own = &sums[k * mean.size()];
    if (own->count < 2) {
      scarce.push_back(fmt::format("{} ({})", known.names[k], own->count));
      continue;
    }
    for (std::size_t b = 0; b < mean.size(); ++b) mean[b] = own[b].sum / own[b].count;
    training.references.push_back({known.names[k], strips.on_axis(mean),
                                   spectrum_color(training.references.size()),
                                   static_cast<Index>(own->count)});
  }
  const std::string fault =
      fmt::format("class needs two labelled pixels in the image, and these have fewer: {}",
                  fmt::join(scarce, ", "));
  if (training.references.empty()) throw DataError(file.path + ": a " + fault);
  if (!scarce.empty()) training.notices.push_back("A " + fault + ". They are left out.");
  co_return training;
}

Task<Confusion> confusion_of(Session& session, Cube cube, FieldPtr classes,
                             std::vector<std::string> names, LabelFile truth,
                             std::optional<LabelFile> trained) {
  const PixelLabels known = co_await label_pixels(session, cube, truth);
  PixelLabels seen;
  if (trained) seen = co_await label_pixels(session, cube, *trained);
  Confusion confusion{known.names, {known.names.size(), std::vector<Index>(names.size() + 1)}};
  Index pixel = 0;
  for (const Box& box : split_box({cube.rows(), cube.columns()}, session.part_cells(16))) {
    const BufferPtr buffer = co_await values_of(session, load(classes), classes->grid(), box);
    std::vector<float> found(buffer->size());
    buffer->read({0, buffer->size()}, found.data());
    for (const float number : found) {
      const float label = known.labels[pixel];
      const bool is_new = !trained || std::isnan(seen.labels[pixel]);
      ++pixel;
      if (std::isnan(label) || std::isnan(number) || !is_new) continue;
      const auto row = static_cast<std::size_t>(label);
      const auto column = static_cast<std::size_t>(number);
      ++confusion.counts[row][column];
      ++confusion.pixels;
      if (column > 0 && to_lower(names[column - 1]) == to_lower(known.names[row]))
        ++confusion.right;
    }
    known.labels.rest();
    seen.labels.rest();
  }
  if (confusion.pixels == 0) {
    throw DataError(truth.path + ": it labels no usable pixel of the image" +
                    (trained ? " that wasn't trained on" : ""));
  }
  co_return confusion;
}

std::vector<std::vector<std::string>> confusion_table(const Confusion& confusion,
                                                      const std::vector<std::string>& names) {
  std::vector<std::vector<std::string>> rows{{"Label"}};
  for (const std::string& label : confusion.labels) rows.push_back({label});
  for (std::size_t column = 0; column <= names.size(); ++column) {
    const auto has_it = [column](const std::vector<Index>& row) { return row[column] > 0; };
    if (std::ranges::none_of(confusion.counts, has_it)) continue;
    rows[0].push_back(column == 0 ? "Unclassified" : names[column - 1]);
    for (std::size_t row = 1; row < rows.size(); ++row)
      rows[row].push_back(std::to_string(confusion.counts[row - 1][column]));
  }
  return rows;
}

}  // namespace sounder::spectral
