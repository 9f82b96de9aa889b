#include "views/points/point_table.h"

#include <algorithm>

#include "core/geo/ground.h"
#include "core/geo/vertical.h"
#include "core/lang/lexer.h"
#include "core/state/planes.h"

namespace sounder {

std::optional<PointTable> PointTable::of(const FieldPtr& field) {
  if (!field || !lies_at_points(*field)) return std::nullopt;
  const GroundPtr ground = Ground::of(field->info());
  const std::size_t dot = field->name().find('.');
  PointTable table{dot == std::string::npos ? "" : field->name().substr(0, dot), field,
                   load(ground->longitude()), load(ground->latitude())};
  if (const FieldPtr depth = Vertical(field->info()).depth()) table.depth = load(depth);
  if (const FieldPtr time = ground->time()) {
    table.time = load(time);
  } else if (const AxisPtr axis = field->grid().find(Role::time)) {
    table.time = load(coordinate_field(axis));
  }
  return table;
}

bool PointTable::holds(const Expr& values) const {
  return values->grid.rank() > 0 && std::ranges::all_of(values->grid.axes, [&](const AxisPtr& own) {
           return grid().position(own->name).has_value();
         });
}

std::string PointTable::text_of(const Expr& position, const char* kind) const {
  const bool is_axis = grid().position(position->field->name()).has_value();
  return quote_name(is_axis ? position->field->name() : sample->name() + ":" + kind);
}

AxisPtr PointTable::calendar() const {
  const AxisPtr own = grid().find(Role::time);
  const FieldInfo& info = time->field->info();
  return std::make_shared<Axis>(
      Axis{.name = "time",
           .role = Role::time,
           .units = info.units,
           .attributes = own && own->name == info.name ? own->attributes : info.attributes});
}

std::vector<PointTable> point_tables(const Dataset& data) {
  std::vector<PointTable> tables;
  for (const FieldPtr& field : data.variables) {
    const auto known = [&](const PointTable& table) { return table.holds(load(field)); };
    if (!lies_at_points(*field) || std::ranges::any_of(tables, known)) continue;
    const PointTable table = PointTable::of(field).value();
    // A column that a formula has cut from a model is no observation.
    if (table.longitude->field->pin() != nullptr) continue;
    // Variables with one value for each profile join the table that has one for each level.
    std::erase_if(tables, [&](const PointTable& other) { return table.holds(load(other.sample)); });
    tables.push_back(table);
  }
  return tables;
}

bool has_point_table(const Dataset& data) {
  return std::ranges::any_of(data.variables,
                             [](const FieldPtr& field) { return lies_at_points(*field); });
}

}  // namespace sounder
