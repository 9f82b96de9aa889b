#include "core/geo/measure.h"

#include <algorithm>
#include <cmath>

#include "core/data/broadcast.h"
#include "core/data/memory_field.h"

namespace sounder {
namespace {

class ProductField final : public Field {
 public:
  ProductField(FieldInfo info, std::uint64_t id, std::vector<Factor> factors)
      : Field(std::move(info), id), factors_(std::move(factors)) {}

  void read(const Box& box, void* out) const override {
    auto* product = static_cast<double*>(out);
    const Index cells = cell_count(box);
    std::fill_n(product, cells, 1.0);
    for (const Factor& factor : factors_) {
      const std::vector<double> values = factor.read(grid(), box);
      for (Index n = 0; n < cells; ++n) product[n] *= values[n];
    }
  }

 private:
  std::vector<Factor> factors_;
};

}  // namespace

Factor field_factor(const FieldPtr& field, double scale) {
  return {field->grid().axes, Digest::of(field->id(), scale),
          [=](const Grid& grid, const Box& box) {
            std::vector<double> values = read_broadcast(*field, grid, box);
            for (double& value : values) value *= scale;
            return values;
          }};
}

Factor axis_factor(const AxisPtr& axis, const std::vector<AxisCell>& cells,
                   const std::function<double(double, double)>& size) {
  std::vector<double> sizes(axis->size, NAN);
  for (const AxisCell& cell : cells) sizes[cell.index] = size(cell.low, cell.high);
  Digest identity = Digest::of(axis->name);
  for (const double value : sizes) identity.add(value);
  Factor factor = field_factor(memory_field({axis->name, {{axis}}}, std::move(sizes)));
  factor.identity = identity;
  return factor;
}

FieldPtr product_field(FieldInfo info, const Grid& grid, std::vector<Factor> factors) {
  Digest identity = Digest::of("product", info.name);
  for (const Factor& factor : factors) identity.add(factor.identity);
  for (const AxisPtr& axis : grid.axes) {
    const auto varies = [&](const Factor& factor) {
      return Grid{factor.axes}.position(axis->name);
    };
    if (std::none_of(factors.begin(), factors.end(), varies)) continue;
    info.grid.axes.push_back(axis);
    identity.add(coordinate_field(axis)->id());
  }
  info.precision = Precision::f64;
  return std::make_shared<ProductField>(std::move(info), identity.word(), std::move(factors));
}

}  // namespace sounder
