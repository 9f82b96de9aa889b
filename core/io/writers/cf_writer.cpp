#include <algorithm>
#include <cmath>
#include <list>
#include <numeric>

#include "core/data/units.h"
#include "core/geo/vertical.h"
#include "core/io/fields.h"
#include "core/io/writers/cf_mapping.h"
#include "core/io/writers/compression.h"
#include "core/io/writers/formats.h"
#include "core/io/writers/whereabouts.h"

namespace sounder::io {
namespace {

/// CF has no measure for a cell's thickness, so that goes into its volume.
FieldPtr volume_of(const Geometry& geometry) {
  if (geometry.volume || !geometry.area || !geometry.thickness) return geometry.volume;
  const auto grid = join(geometry.thickness->grid(), geometry.area->grid());
  const double scale = in_metres(geometry.area->info().units, 2).value_or(0) *
                       in_metres(geometry.thickness->info().units).value_or(0);
  if (!grid || scale == 0) return nullptr;
  return computed({"cell_volume", *grid, Precision::f32, "cell volume", "m3"},
                  {geometry.area, geometry.thickness},
                  [scale](std::span<const double> own) { return own[0] * own[1] * scale; });
}

/// With the attributes by which readers know a depth.
FieldPtr marked_as_depth(const FieldPtr& depth) {
  FieldInfo info = depth->info();
  if (!info.attributes.empty()) return depth;
  info.attributes = {{"standard_name", "depth"}, {"positive", "down"}};
  return redescribed(depth, std::move(info));
}

/// One variable, and all that places it.
class Variable {
 public:
  explicit Variable(Output output)
      : output_(std::move(output)),
        where_(whereabouts(output_.info)),
        mapping_(CfMapping::of(output_, where_.ground->projection())),
        geometry_(geometry_on(output_.info)) {
    if (mapping_.implies_positions) where_.longitude = where_.latitude = nullptr;
    geometry_.volume = volume_of(geometry_);
  }

  /// About as many bytes as it adds to the file.
  Index size() const {
    Index bytes = cell_count(output_.box) *
                      (output_.counts ? 8 : static_cast<Index>(size_of(output_.info.precision))) +
                  (1 << 16);
    for (const Range& range : output_.box) bytes += 24 * range.count;
    for (const FieldPtr& field : {where_.longitude, where_.latitude, where_.depth, where_.time,
                                  geometry_.area, geometry_.volume}) {
      Index own = field ? static_cast<Index>(size_of(field->precision())) : 0;
      for (std::size_t d = 0; field && d < output_.box.size(); ++d) {
        if (field->grid().position(output_.info.grid.axes[d]->name)) own *= output_.box[d].count;
      }
      bytes += own;
    }
    return bytes;
  }

  void add_to(ArrayFile& file, CfAxes::Shared& shared, const std::string& name) {
    const FieldInfo& info = output_.info;
    CfAxes& axes = axes_.emplace(file, shared, output_, mapping_.map);
    std::vector<int> dimensions;
    std::string coordinates;
    for (const AxisPtr& axis : info.grid.axes) {
      const CfAxes::Dimension& dimension = axes.add(*axis);
      dimensions.push_back(dimension.id);
      add_word(coordinates, *dimension.companions);
      if (dimension.has_formula) where_.depth = nullptr;
    }
    const auto type = output_.counts ? ArrayFile::Type::i64 : ArrayFile::type_of(info.precision);
    id_ = file.add_variable(name, type, dimensions);
    if (compresses()) file.compress(id_, type, axes.in_file(info.grid, output_.box));
    if (!output_.counts) file.set_numbers(id_, "_FillValue", type, std::array<double, 1>{NAN});
    axes.describe(id_, type, info.long_name, info.units, info.attributes);

    if (where_.longitude) {
      add_word(coordinates, axes.add_field(*where_.longitude, geometry_.corner_longitudes));
      add_word(coordinates, axes.add_field(*where_.latitude, geometry_.corner_latitudes));
    }
    if (where_.depth) add_word(coordinates, axes.add_field(*marked_as_depth(where_.depth)));
    if (where_.time) add_word(coordinates, axes.add_field(*where_.time));
    for (const auto& [field, bounds] : output_.coordinates)
      add_word(coordinates, axes.add_field(*field, bounds));
    file.set_text(id_, "coordinates", coordinates);

    std::string measures;
    for (const auto& [kind, field] :
         {std::pair("area: ", geometry_.area), {"volume: ", geometry_.volume}}) {
      if (field && lies_within(field->grid(), info.grid))
        add_word(measures, kind + axes.add_field(*field));
    }
    file.set_text(id_, "cell_measures", measures);

    if (mapping_.attributes.empty()) return;
    std::string key;
    for (const Attribute& attribute : mapping_.attributes) key += "\n" + attribute.value;
    std::string& mapping = shared.copies[key];
    if (mapping.empty()) mapping = mapping_.add_to(file);
    file.set_text(id_, "grid_mapping", mapping);
  }

  void write(ArrayFile& file, const Box& block, const void* values) {
    file.put(id_, axes_->in_file(output_.info.grid, block), output_.info.precision, values);
    written_ += cell_count(block);
  }

  /// CF's name for the arrangement of its points; "" for cells and sections.
  std::string_view feature_type() const {
    const Grid& grid = output_.info.grid;
    if (!where_.ground->has_points() || !where_.longitude || geometry_.corner_longitudes ||
        geometry_.area || grid.rank() == 0 || grid.find(Role::x))
      return "";
    const auto runs_along = [&](const FieldPtr& field) {
      return field && field->grid().position(grid.axes.back()->name);
    };
    const std::size_t placed = where_.longitude->grid().rank();
    if (placed == grid.rank()) return placed == 1 ? "point" : "trajectory";
    if (!runs_along(Vertical(output_.info).depth())) return "timeSeries";
    return grid.rank() < 3 ? "profile" : placed == 1 ? "timeSeriesProfile" : "trajectoryProfile";
  }

  bool complete() const { return written_ == cell_count(output_.box); }

 private:
  Output output_;
  Whereabouts where_;
  CfMapping mapping_;
  Geometry geometry_;
  /// Refers to `output_`, so a variable is never moved.
  std::optional<CfAxes> axes_;
  int id_ = -1;
  Index written_ = 0;
};

class CfWriter final : public Writer {
 public:
  CfWriter(const std::string& path, const std::vector<Output>& outputs, MakeArrayFile make)
      : variables_(outputs.begin(), outputs.end()),
        file_(make(path, std::transform_reduce(variables_.begin(), variables_.end(), Index{0},
                                               std::plus(), std::mem_fn(&Variable::size)))) {
    // The variables' names are claimed first, so that a clash renames a coordinate and never a
    // variable.
    std::vector<std::string> names;
    names.reserve(outputs.size());
    for (const Output& output : outputs) names.push_back(file_->claim_name(output.info.name));
    auto name = names.begin();
    for (Variable& variable : variables_) variable.add_to(*file_, shared_, *name++);
    file_->set_text(ArrayFile::kGlobal, "Conventions", "CF-1.9");
    file_->set_text(ArrayFile::kGlobal, "featureType", variables_.front().feature_type());
    file_->set_text(ArrayFile::kGlobal, "history", history_of(outputs.at(0)));
    file_->set_text(ArrayFile::kGlobal, "time_coverage_start", scene_date_of(outputs[0]));
  }

  void write(const Box& block, const void* values) override {
    while (variables_.front().complete()) variables_.pop_front();
    variables_.front().write(*file_, block, values);
  }

  void finish() override { file_->commit(); }

 private:
  std::list<Variable> variables_;
  std::unique_ptr<ArrayFile> file_;
  CfAxes::Shared shared_;
};

}  // namespace

std::unique_ptr<Writer> cf_writer(const std::string& path, const std::vector<Output>& outputs,
                                  MakeArrayFile make) {
  return std::make_unique<CfWriter>(path, outputs, make);
}

}  // namespace sounder::io
