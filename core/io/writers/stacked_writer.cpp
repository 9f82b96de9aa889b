#include "core/io/writers/stacked_writer.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/io/writers/raster_layout.h"

namespace sounder::io {
namespace {

/// One field's map: where its two axes stand in its grid, the slower first.
struct Layer {
  std::array<std::size_t, 2> dimensions;
  Precision precision;
};

class StackedWriter final : public Writer {
 public:
  StackedWriter(std::unique_ptr<Writer> image, const Output& stack, std::vector<Layer> layers)
      : image_(std::move(image)),
        layers_(std::move(layers)),
        precision_(stack.info.precision),
        plane_cells_(stack.box[1].count * stack.box[2].count) {}

  void write(const Box& block, const void* values) override {
    const Index band = written_ / plane_cells_;
    const Layer& layer = layers_.at(band);
    const Box part{{band, 1}, block[layer.dimensions[0]], block[layer.dimensions[1]]};
    written_ += cell_count(part);
    if (layer.precision == precision_) return image_->write(part, values);
    const auto* narrow = static_cast<const float*>(values);
    image_->write(part, std::vector<double>(narrow, narrow + cell_count(part)).data());
  }
  void finish() override { image_->finish(); }
  std::vector<std::string> notices() const override { return image_->notices(); }

 private:
  std::unique_ptr<Writer> image_;
  std::vector<Layer> layers_;
  Precision precision_;
  Index plane_cells_;
  Index written_ = 0;
};

Layer layer_of(const std::string& path, const Output& output) {
  const RasterLayout layout = RasterLayout::image(path, output);
  if (layout.bands.range.count > 1) {
    throw UsageError(fmt::format(
        "{}: each of several variables is one band, and {} has {} along {}; keep one with --at or "
        "--sel, or write NetCDF",
        path, output.info.name, layout.bands.range.count, layout.bands.axis->name));
  }
  const auto [slow, fast] = std::minmax(layout.rows.dimension, layout.columns.dimension);
  return {{slow, fast}, output.info.precision};
}

}  // namespace

std::unique_ptr<Writer> stacked_writer(
    const std::string& path, const std::vector<Output>& outputs,
    const std::function<std::unique_ptr<Writer>(const std::string&, const Output&)>& open) {
  Output stack = outputs.at(0);
  Axis bands{.name = "field", .size = std::ssize(outputs), .role = Role::band};
  std::vector<Layer> layers;
  stack.info.grid.axes.clear();
  stack.box = {{0, bands.size}};
  for (const Output& output : outputs) {
    const Layer layer = layers.emplace_back(layer_of(path, output));
    for (std::size_t side = 0; side < 2; ++side) {
      const AxisPtr& axis = output.info.grid.axes[layer.dimensions.at(side)];
      const Range& range = output.box[layer.dimensions.at(side)];
      if (layers.size() == 1) {
        stack.info.grid.axes.push_back(axis);
        stack.box.push_back(range);
      }
      const Axis& first = *stack.info.grid.axes[side];
      if (axis->name == first.name && is_same(*axis, first) && range == stack.box[side + 1])
        continue;
      throw UsageError(
          fmt::format("{}: {} and {} lie on different maps; regrid one, or write NetCDF", path,
                      outputs[0].info.name, output.info.name));
    }
    bands.labels.push_back(output.info.name);
    stack.band_units.push_back(output.info.units);
    stack.info.precision = std::max(stack.info.precision, output.info.precision);
  }
  stack.info.grid.axes.insert(stack.info.grid.axes.begin(), std::make_shared<Axis>(bands));
  stack.info.long_name = stack.info.units = "";
  stack.info.attributes.clear();
  stack.counts = false;
  return std::make_unique<StackedWriter>(open(path, stack), stack, std::move(layers));
}

}  // namespace sounder::io
