#include "tests/space/shapes.h"

#include "tests/support/fields.h"

namespace sounder::test {

AxisPtr spaced_axis(std::string name, Role role, Index size, double first, double last,
                    double growth) {
  std::vector<double> values(size);
  for (Index i = 1; i < size; ++i) values[i] = values[i - 1] + std::pow(growth, i);
  const double sum = values.back();
  for (double& value : values) value = std::lerp(first, last, value / sum);
  return make_axis(std::move(name), size, role, values);
}

AxisPtr in_units(const AxisPtr& axis, std::string units) {
  Axis own = *axis;
  own.points_down = units == "m" && axis->role == Role::z;
  own.units = std::move(units);
  return std::make_shared<Axis>(own);
}

Grid cube_grid(Index size) {
  return {{spaced_axis("z", Role::z, size, -1, 1), spaced_axis("y", Role::y, size + 4, -1, 1),
           spaced_axis("x", Role::x, size + 22, -1, 1)}};
}

FieldPtr sampled(FieldInfo info, const Shape& shape) {
  std::vector<double> values(cell_count(info.grid.whole()));
  for (Index cell = 0; cell < static_cast<Index>(values.size()); ++cell) {
    std::array<double, 3> place{};
    Index rest = cell;
    for (std::size_t d = info.grid.rank(); d-- > 0;) {
      const Axis& axis = *info.grid.axes[d];
      place.at(static_cast<int>(axis.role)) = axis.value(rest % axis.size);
      rest /= axis.size;
    }
    values[cell] = shape({place[0], place[1], place[2]});
  }
  if (info.precision == Precision::f64) return memory_field(std::move(info), values);
  return memory_field(std::move(info), std::vector<float>(values.begin(), values.end()));
}

Document document_of(std::vector<FieldPtr> fields) {
  return sounder::document_of({}, std::make_shared<Dataset>(make_dataset(std::move(fields))));
}

Vector vertex(const MeshFile& mesh, std::size_t index) {
  const auto [x, y, z] = mesh.positions.at(index);
  return {x, y, z};
}

Survey survey(const MeshFile& mesh) {
  Survey found;
  std::set<std::pair<unsigned, unsigned>> edges;
  std::set<unsigned> used;
  for (const auto& [a, b, c] : mesh.triangles) {
    const Vector corner = vertex(mesh, a);
    const Vector normal = cross(vertex(mesh, b) - corner, vertex(mesh, c) - corner);
    found.area += length(normal) / 2;
    found.volume += dot(corner, normal) / 6;
    used.insert({a, b, c});
    for (const auto& edge : {std::pair(a, b), {b, c}, {c, a}})
      found.faults += edges.insert(edge).second ? 0 : 1;
  }
  for (const auto& [from, to] : edges) {
    if (!edges.contains({to, from})) found.rim.push_back(vertex(mesh, from));
  }
  found.faults += static_cast<Index>(mesh.positions.size() - used.size());
  found.euler = static_cast<Index>(used.size() + mesh.triangles.size() -
                                   (edges.size() + found.rim.size()) / 2);
  return found;
}

}  // namespace sounder::test
