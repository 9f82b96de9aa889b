#include "core/cluster/description.h"

#include <algorithm>
#include <unordered_map>

#include "core/base/digest.h"
#include "core/cluster/members.h"

namespace sounder::cluster {

void members(auto& wire, Attribute& own) { wire(own.name, own.value); }

void members(auto& wire, Axis& own) {
  wire(own.name, own.size, own.role, own.long_name, own.units, own.values, own.bounds,
       own.precision, own.points_down, own.labels, own.attributes, own.bad, own.widths,
       own.is_mesh);
}

void members(auto& wire, MapPlacement& own) {
  wire(own.crs, own.x_axis, own.y_axis, own.gives_positions);
  for (double& number : own.transform) wire(number);
}

// These two leave out what refers to axes and fields, or may be absent.

void members(auto& wire, FieldInfo& own) {
  wire(own.name, own.precision, own.long_name, own.units, own.attributes, own.whole);
  for (int& offset : own.geometry.stagger) wire(offset);
}

void members(auto& wire, Dataset& own) {
  wire(own.paths, own.default_bands, own.attributes, own.notices, own.notice_subjects);
}

namespace {

AxisPtr checked(Axis axis) {
  const auto none_or = [](const auto& list, Index size) {
    return list.empty() || std::ssize(list) == size;
  };
  require(axis.size >= 0 && axis.size < Index{1} << 62 && none_or(axis.values, axis.size) &&
          none_or(axis.labels, axis.size) && none_or(axis.widths, axis.size) &&
          none_or(axis.bounds, axis.size + 1));
  for (const Index band : axis.bad) require(band >= 0 && band < axis.size);
  return std::make_shared<Axis>(std::move(axis));
}

template <class T>
std::vector<T> some_of(Unpacker& in, const std::vector<T>& known) {
  std::vector<T> chosen;
  for (std::size_t n = in.count(); n > 0; --n) chosen.push_back(in.among(known));
  return chosen;
}

FieldPtr one_of(Unpacker& in, const std::vector<FieldPtr>& known) {
  return in.get<bool>() ? in.among(known) : nullptr;
}

}  // namespace

std::string description_of(const Catalogue& catalogue) {
  Packer out;
  std::unordered_map<const void*, std::size_t> numbers;
  const auto put_some = [&](const auto& list) {
    out(list.size());
    for (const auto& element : list) out(numbers.at(element.get()));
  };
  const auto put_one = [&](const FieldPtr& field) {
    out(field != nullptr);
    if (field) out(numbers.at(field.get()));
  };
  out(catalogue.axes().size());
  for (std::size_t n = 0; const AxisPtr& axis : catalogue.axes()) {
    numbers[axis.get()] = n++;
    out(*axis);
  }
  out(catalogue.fields().size());
  for (std::size_t n = 0; const FieldPtr& field : catalogue.fields()) {
    numbers[field.get()] = n++;
    out(field->info());
    put_some(field->grid().axes);
    for (const auto part : kGeometryParts) put_one(field->info().geometry.*part);
    const MapPlacement* map = field->info().geometry.projection.get();
    out(map != nullptr);
    if (map != nullptr) out(*map);
    out(catalogue.number_of(*field).value());
  }
  const Dataset& data = *catalogue.data();
  out(data);
  put_some(data.axes);
  put_some(data.variables);
  put_some(data.auxiliary);
  put_one(data.cube);
  return std::move(out.bytes);
}

std::uint64_t fingerprint_of(std::string_view description) {
  return Digest::of(description).word() | 1;
}

DatasetPtr dataset_from(std::string_view description, const FieldMaker& make) {
  Unpacker in(description);
  std::vector<AxisPtr> axes;
  for (std::size_t n = in.count(); n > 0; --n) axes.push_back(checked(in.get<Axis>()));
  std::vector<FieldPtr> fields;
  for (std::size_t n = in.count(); n > 0; --n) {
    auto info = in.get<FieldInfo>();
    info.grid.axes = some_of(in, axes);
    for (const auto part : kGeometryParts) info.geometry.*part = one_of(in, fields);
    if (in.get<bool>())
      info.geometry.projection = std::make_shared<MapPlacement>(in.get<MapPlacement>());
    const auto number = in.get<std::size_t>();
    require(number <= fields.size());
    fields.push_back(make(std::move(info), number));
  }
  auto data = in.get<Dataset>();
  data.axes = some_of(in, axes);
  data.variables = some_of(in, fields);
  data.auxiliary = some_of(in, fields);
  data.cube = one_of(in, fields);
  require(in.rest().empty() && (!data.cube || data.cube->grid().rank() == 3));
  return std::make_shared<Dataset>(std::move(data));
}

}  // namespace sounder::cluster
