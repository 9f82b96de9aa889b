#include "core/analysis/plain_output.h"

#include <algorithm>

#include "core/analysis/write_output.h"
#include "core/io/edit.h"
#include "core/io/fields.h"

namespace sounder {
namespace {

/// The added input whose cells these are, or null. The fastest axes tell, unless they are shared.
const Input* owner_of(const Expr& value, const Grid& grid, const Document& document) {
  const Dataset& data = *document.data;
  std::string_view name = grid.rank() > 0 ? data.input_of(grid.axes.back()->name) : "";
  if (name.empty() && value->main_field) name = data.input_of(value->main_field->name());
  const auto found = std::ranges::find(document.inputs, name, &Input::name);
  return found == document.inputs.end() ? nullptr : &*found;
}

}  // namespace

Output plain_output(const Expr& value, const Grid& grid, const Document& document) {
  if (document.inputs.size() < 2) return output_of(value, grid, document.data);
  const auto plain = [&](const std::string& name) {
    const std::string_view input = document.data->input_of(name);
    return input.empty() ? name : name.substr(input.size() + 1);
  };
  const Input* owner = owner_of(value, grid, document);
  Dataset source = owner != nullptr ? *owner->data : *document.main_data();
  io::rename_fields(source, plain);
  Output output = output_of(value, grid, std::make_shared<Dataset>(source));

  // Append the output and its coordinates to the source's fields, so that they are renamed with
  // them.
  const std::size_t known = source.auxiliary.size();
  source.auxiliary.push_back(
      io::computed(output.info, {}, [](std::span<const double> /*none*/) { return NAN; }));
  for (const Output::Coordinate& own : output.coordinates) source.auxiliary.push_back(own.field);
  std::map<std::string, AxisPtr> axes;
  for (const AxisPtr& axis : grid.axes) {
    Axis renamed = *axis;
    renamed.name = plain(axis->name);
    const auto is_namesake = [&](const AxisPtr& other) {
      return plain(other->name) == renamed.name;
    };
    if (renamed.name == axis->name || std::ranges::count_if(grid.axes, is_namesake) > 1) continue;
    axes[axis->name] = std::make_shared<const Axis>(std::move(renamed));
    if (!source.find_axis(axis->name)) source.axes.push_back(axis);
  }
  io::replace_axes(source, axes);
  io::rename_fields(source, plain);
  output.info.grid = source.auxiliary[known]->grid();
  output.info.geometry = source.auxiliary[known]->info().geometry;
  for (std::size_t n = 0; n < output.coordinates.size(); ++n) {
    Output::Coordinate& own = output.coordinates[n];
    own.field = source.auxiliary[known + 1 + n];
    if (own.bounds) own.bounds = source.find(own.bounds->name());
  }
  source.auxiliary.resize(known);
  output.source = std::make_shared<Dataset>(std::move(source));
  return output;
}

}  // namespace sounder
