#include "core/geo/measure.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/base/error.h"
#include "core/data/broadcast.h"
#include "core/data/memory_field.h"
#include "core/data/units.h"

namespace sounder {
namespace {

class ProductField final : public Field {
 public:
  ProductField(FieldInfo info, std::uint64_t id, std::vector<Factor> factors, Measure measure)
      : Field(std::move(info), id), factors_(std::move(factors)), measure_(measure) {}

  Measure measure() const { return measure_; }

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
  Measure measure_;
};

class BoxField final : public Field {
 public:
  BoxField(Grid grid, std::function<std::vector<double>(const Box&)> compute)
      : Field({"factor", std::move(grid), Precision::f64}), compute_(std::move(compute)) {}

  void read(const Box& box, void* out) const override {
    std::ranges::copy(compute_(box), static_cast<double*>(out));
  }

 private:
  std::function<std::vector<double>(const Box&)> compute_;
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
                   const std::function<double(double, double)>& size, double others) {
  std::vector<double> sizes(axis->size, others);
  for (const AxisCell& cell : cells) sizes[cell.index] = size(cell.low, cell.high);
  Digest identity = Digest::of(axis->name);
  for (const double value : sizes) identity.add(value);
  Factor factor = field_factor(memory_field({axis->name, {{axis}}}, std::move(sizes)));
  factor.identity = identity;
  return factor;
}

Factor measure_factor(const FieldPtr& field, int power) {
  return field_factor(field, metres_in(field->name(), field->info().units, power));
}

Factor width_factor(const AxisPtr& axis) {
  require_widths(*axis);
  const double scale = metres_in(axis->name, axis->units, 1);
  return axis_factor(axis, axis_cells(*axis),
                     [=](double low, double high) { return (high - low) * scale; });
}

Factor box_factor(const Grid& grid, Digest identity,
                  std::function<std::vector<double>(const Box&)> compute) {
  Factor factor = field_factor(std::make_shared<BoxField>(grid, std::move(compute)));
  factor.identity = identity;
  return factor;
}

Factor kept_factor(const Grid& grid, Digest identity,
                   std::function<std::vector<double>()> compute) {
  struct Kept {
    std::mutex mutex;
    FieldPtr values;
  };
  return {grid.axes, identity,
          [=, kept = std::make_shared<Kept>()](const Grid& wanted, const Box& box) {
            std::unique_lock lock(kept->mutex);
            if (!kept->values) kept->values = memory_field({"factor", grid}, compute());
            lock.unlock();
            return read_broadcast(*kept->values, wanted, box);
          }};
}

Factor stacked_factor(const Grid& grid, const AxisPtr& along, Digest identity,
                      std::function<Factor(Index)> layer) {
  // Blocks are read in order, so the last layer is the one that is most likely needed again.
  struct Last {
    std::mutex mutex;
    Index index = -1;
    Factor factor;
  };
  const auto layer_at = [layer = std::move(layer), last = std::make_shared<Last>()](Index index) {
    const std::scoped_lock lock(last->mutex);
    if (last->index != index) last->factor = layer(index);
    last->index = index;
    return last->factor;
  };
  return {grid.axes, identity, [=](const Grid& wanted, const Box& box) {
            const auto d = wanted.position(along->name);
            if (!d) return layer_at(0).read(wanted, box);
            std::vector<double> values(cell_count(box));
            const Index inner = cell_count({box.begin() + static_cast<Index>(*d) + 1, box.end()});
            for (Index k = 0; k < box[*d].count; ++k) {
              Box one = box;
              one[*d] = {box[*d].begin + k, 1};
              const std::vector<double> own = layer_at(one[*d].begin).read(wanted, one);
              for (Index n = 0; n < std::ssize(own); ++n)
                values[(n / inner * box[*d].count + k) * inner + n % inner] = own[n];
            }
            return values;
          }};
}

std::optional<Measure> measure_of(const Field& field) {
  const auto* product = dynamic_cast<const ProductField*>(&field);
  return product != nullptr ? std::optional(product->measure()) : std::nullopt;
}

double metres_in(std::string_view name, std::string_view units, int power) {
  if (const auto scale = in_metres(units, power)) return *scale;
  if (units.empty()) throw DataError(fmt::format("{} has no units", name));
  constexpr std::array kWanted{"m", "m²", "m³"};
  throw DataError(fmt::format("{} is in {}, which can't be converted to {}", name, units,
                              kWanted.at(power - 1)));
}

void require_widths(const Axis& axis) {
  if (axis.size < 2 && axis.bounds.empty())
    throw DataError(fmt::format("{} has a single coordinate and no bounds", axis.name));
}

FieldPtr product_field(FieldInfo info, const Grid& grid, std::vector<Factor> factors,
                       Measure measure) {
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
  return std::make_shared<ProductField>(std::move(info), identity.word(), std::move(factors),
                                        measure);
}

}  // namespace sounder
