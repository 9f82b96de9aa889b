#pragma once

#include <cmath>
#include <random>

#include "core/data/dataset.h"
#include "core/data/memory_field.h"

namespace sounder::test {

inline AxisPtr make_axis(std::string name, Index size, Role role, std::vector<double> values = {}) {
  Axis axis{std::move(name), size, role};
  axis.values = std::move(values);
  return std::make_shared<Axis>(std::move(axis));
}

/// Uniform values, of which a share is missing.
template <class T>
std::vector<T> random_values(Index count, unsigned seed, double low, double high,
                             double holes = 0.1) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> unit;
  std::vector<T> values(count);
  for (T& value : values) value = unit(random) < holes ? NAN : std::lerp(low, high, unit(random));
  return values;
}

/// A field along an axis named "cell".
template <class T>
FieldPtr line_field(std::string name, std::vector<T> values) {
  const AxisPtr axis = make_axis("cell", static_cast<Index>(values.size()), Role::x);
  return memory_field({std::move(name), {{axis}}}, std::move(values));
}

inline Dataset make_dataset(std::vector<FieldPtr> variables) {
  Dataset data;
  for (const FieldPtr& field : variables) {
    for (const AxisPtr& axis : field->grid().axes) {
      if (!data.find_axis(axis->name)) data.axes.push_back(axis);
    }
  }
  data.variables = std::move(variables);
  return data;
}

}  // namespace sounder::test
