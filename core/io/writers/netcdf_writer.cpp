#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/base/text.h"
#include "core/data/units.h"
#include "core/geo/projection.h"
#include "core/io/cell_bounds.h"
#include "core/io/encoding.h"
#include "core/io/fields.h"
#include "core/io/metadata.h"
#include "core/io/writers/formats.h"
#include "core/io/writers/grid_mapping.h"
#include "core/io/writers/netcdf_file.h"
#include "core/io/writers/netcdf_mapping.h"
#include "core/io/writers/raster_layout.h"

namespace sounder::io {
namespace {

using Type = NetcdfFile::Type;

/// The attributes that stay true of values that were unpacked and cut.
constexpr std::string_view kLasting = "standard_name calendar comment cell_methods";
constexpr std::array<double, 1> kMissing{NAN};

std::string_view standard_name_of(const Axis& axis, bool projected) {
  if (is_longitude(axis)) return "longitude";
  if (is_latitude(axis)) return "latitude";
  if (!projected || !in_metres(axis.units)) return "";
  return axis.role == Role::x   ? "projection_x_coordinate"
         : axis.role == Role::y ? "projection_y_coordinate"
                                : "";
}

void add_word(std::string& list, const std::string& word) {
  list += (list.empty() ? "" : " ") + word;
}

Index estimate_size(const Output& output) {
  Index bytes = cell_count(output.box) * stored_size(output) + (1 << 16);
  for (const Range& range : output.box) bytes += 24 * range.count;
  const Geometry& geometry = output.info.geometry;
  for (const FieldPtr& field :
       {geometry.longitude, geometry.latitude, geometry.depth, geometry.area, geometry.volume}) {
    Index cells = field ? 8 : 0;
    for (std::size_t d = 0; field && d < output.box.size(); ++d) {
      if (field->grid().position(output.info.grid.axes[d]->name)) cells *= output.box[d].count;
    }
    bytes += cells;
  }
  return bytes;
}

/// What the variables of a file have in common. Each map goes by the name in the source and the
/// part that is written.
struct Common {
  struct Dimension {
    std::string name;
    int id;
    /// What its coordinate adds to a variable's `coordinates`; nothing until that is written.
    std::optional<std::string> labels;
    /// The levels' true depths follow from variables that are in the file.
    bool has_formula = false;
  };

  std::map<std::string, Dimension> dimensions;
  std::map<std::string, std::string> copies;
  int pair_dimension = -1;
};

/// One variable, with all that places it.
class Variable {
 public:
  Variable(NetcdfFile& file, Common& common, const Output& output, const std::string& name)
      : output_(output),
        georeference_(inherited_georeference(output)),
        file_(file),
        common_(common) {
    const FieldInfo& info = output.info;
    const std::vector<int> dimensions = dimensions_of(info.grid);
    for (const AxisPtr& axis : info.grid.axes) {
      const Common::Dimension& dimension = dimension_of(*axis);
      if (!dimension.labels) add_coordinate(*axis);
      if (!dimension.labels->empty()) add_word(coordinates_, *dimension.labels);
      has_formula_ = has_formula_ || dimension.has_formula;
    }
    variable_ = file_.add_variable(
        name, output.counts ? Type::i64 : NetcdfFile::type_of(info.precision), dimensions);
    if (!output.counts)
      file_.set_numbers(variable_, "_FillValue", NetcdfFile::type_of(info.precision), kMissing);
    describe(variable_, info.long_name, info.units, info.attributes);
    add_geometry();
    add_grid_mapping();
    file_.set_text(variable_, "coordinates", coordinates_);
  }

  void write(const Box& block, const void* values) {
    file_.put(variable_, in_file(output_.info.grid, block), output_.info.precision, values);
    written_ += cell_count(block);
  }

  bool complete() const { return written_ == cell_count(output_.box); }

 private:
  /// The part of an axis that is written.
  Range range_of(const Axis& axis) const {
    const auto position = output_.info.grid.position(axis.name);
    return position ? output_.box[*position] : Range{0, axis.size};
  }

  Box in_file(const Grid& grid, Box box) const {
    for (std::size_t d = 0; d < box.size(); ++d) box[d].begin -= range_of(*grid.axes[d]).begin;
    return box;
  }

  std::string part_key(const std::string& name, const Grid& grid) const {
    std::string key = name;
    for (const AxisPtr& axis : grid.axes) key += part_key(*axis);
    return key;
  }

  std::string part_key(const Axis& axis) const {
    return fmt::format("\n{} {} {}", axis.name, range_of(axis).begin, range_of(axis).count);
  }

  Common::Dimension& dimension_of(const Axis& axis) {
    const auto [known, is_new] = common_.dimensions.try_emplace(part_key(axis));
    if (is_new) {
      const std::string name = file_.claim_name(axis.name);
      known->second = {name, file_.add_dimension(name, range_of(axis).count)};
    }
    return known->second;
  }

  std::vector<int> dimensions_of(const Grid& grid) {
    std::vector<int> ids;
    for (const AxisPtr& axis : grid.axes) ids.push_back(dimension_of(*axis).id);
    return ids;
  }

  void describe(int variable, std::string_view long_name, std::string_view units,
                const std::vector<Attribute>& attributes) {
    file_.set_text(variable, "long_name", long_name);
    file_.set_text(variable, "units", units);
    for (const auto& [name, value] : attributes) {
      if (is_one_of(name, kLasting)) file_.set_text(variable, name, value);
    }
  }

  void add_coordinate(const Axis& axis) {
    auto& [name, dimension, labels, has_formula] = dimension_of(axis);
    const Range range = range_of(axis);
    labels = "";
    if (!axis.labels.empty() && axis.role != Role::time) {
      labels = file_.claim_name(name + "_name");
      file_.put(file_.add_variable(*labels, Type::text, {dimension}),
                std::span(axis.labels).subspan(range.begin, range.count));
    }
    // Bare indices are written only to tell where a cut was made, or that rows run downwards.
    if (axis.values.empty() && range.begin == 0 && !axis.points_down) return;

    const Type type = axis.values.empty() ? Type::i64 : NetcdfFile::type_of(axis.precision);
    const int variable = file_.add_variable(name, type, {dimension});
    const bool projected = georeference_ != nullptr && !crs_definition(*georeference_, 1).empty();
    file_.set_text(variable, "standard_name", standard_name_of(axis, projected));
    file_.set_text(variable, "calendar", attribute(axis.attributes, "calendar_type"));
    describe(variable, axis.long_name,
             is_longitude(axis)  ? "degrees_east"
             : is_latitude(axis) ? "degrees_north"
                                 : axis.units,
             axis.attributes);
    if (axis.role <= Role::time) {
      file_.set_text(variable, "axis", std::string(1, "XYZT"[static_cast<int>(axis.role)]));
    }
    file_.set_text(variable, "positive",
                   axis.points_down       ? "down"
                   : axis.role == Role::z ? "up"
                                          : "");
    std::vector<double> values;
    for (Index i = range.begin; i < range.end(); ++i) values.push_back(axis.value(i));
    file_.put(variable, {{0, range.count}}, Precision::f64, values.data());
    if (!axis.bounds.empty()) file_.set_text(variable, "bounds", add_bounds(axis));
    const std::string terms = add_formula_terms(axis);
    file_.set_text(variable, "formula_terms", terms);
    has_formula = !terms.empty();
  }

  std::string add_bounds(const Axis& axis) {
    const Range range = range_of(axis);
    std::vector<double> pairs;
    for (Index i = range.begin; i < range.end(); ++i) {
      pairs.insert(pairs.end(), {axis.bounds[i], axis.bounds[i + 1]});
    }
    int& pair = common_.pair_dimension;
    if (pair < 0) pair = file_.add_dimension(file_.claim_name("bnds"), 2);
    std::string name = file_.claim_name(dimension_of(axis).name + "_bnds");
    const int variable = file_.add_variable(name, Type::f64, {dimension_of(axis).id, pair});
    file_.put(variable, {{0, range.count}, {0, 2}}, Precision::f64, pairs.data());
    return name;
  }

  FieldPtr from_source(std::string_view name) const {
    return output_.source && !name.empty() ? output_.source->find(name) : nullptr;
  }

  /// The variables that give terrain-following levels their depths, if all lie on the grid.
  std::string add_formula_terms(const Axis& axis) {
    const std::vector<std::string_view> terms = words(attribute(axis.attributes, "formula_terms"));
    for (std::size_t n = 1; n < terms.size(); n += 2) {
      const FieldPtr field = from_source(terms[n]);
      if (!field || !lies_within(field->grid(), output_.info.grid)) return "";
    }
    std::string text;
    for (std::size_t n = 1; n < terms.size(); n += 2) {
      add_word(text, std::string(terms[n - 1]));
      add_word(text,
               terms[n] == axis.name ? dimension_of(axis).name : add_field(*from_source(terms[n])));
    }
    return text;
  }

  /// Copies a field, cut as the output is, and returns its name in the file.
  std::string add_field(const Field& field) {
    const FieldInfo& info = field.info();
    std::string& name = common_.copies[part_key(info.name, info.grid)];
    if (!name.empty()) return name;
    name = file_.claim_name(info.name);
    const Type type = NetcdfFile::type_of(info.precision);
    const int variable = file_.add_variable(name, type, dimensions_of(info.grid));
    file_.set_numbers(variable, "_FillValue", type, kMissing);
    describe(variable, info.long_name, info.units, info.attributes);
    Box box;
    for (const AxisPtr& axis : info.grid.axes) box.push_back(range_of(*axis));
    for (const Box& block : split_box(box, 1 << 20)) {
      file_.put(variable, in_file(info.grid, block), Precision::f64,
                read_values(field, block).data());
    }
    if (const FieldPtr corners = output_.source ? cell_bounds(*output_.source, info) : nullptr) {
      file_.set_text(variable, "bounds", add_field(*corners));
    }
    return name;
  }

  void add_geometry() {
    const auto fits = [&](const FieldPtr& field) {
      return field && lies_within(field->grid(), output_.info.grid);
    };
    const Geometry& geometry = output_.info.geometry;
    // A raster's longitudes follow from its projection, and would make the file five times larger.
    const bool implied = georeference_ != nullptr && georeference_->transform &&
                         georeference_->grid_mapping.empty() &&
                         !output_.info.grid.find(Role::x)->values.empty();
    if (fits(geometry.longitude) && fits(geometry.latitude) && !implied) {
      add_word(coordinates_, add_field(*geometry.longitude));
      add_word(coordinates_, add_field(*geometry.latitude));
    }
    if (fits(geometry.depth) && !has_formula_) add_word(coordinates_, add_field(*geometry.depth));
    std::string measures;
    if (fits(geometry.area)) add_word(measures, "area: " + add_field(*geometry.area));
    if (fits(geometry.volume)) add_word(measures, "volume: " + add_field(*geometry.volume));
    file_.set_text(variable_, "cell_measures", measures);
  }

  void add_grid_mapping() {
    if (georeference_ == nullptr) return;
    const std::vector<Attribute> mapping = mapping_attributes(*georeference_, output_);
    if (mapping.empty()) return;
    std::string key;
    for (const Attribute& attribute : mapping) key += "\n" + attribute.value;
    std::string& name = common_.copies[key];
    if (name.empty()) name = add_mapping_variable(file_, mapping);
    file_.set_text(variable_, "grid_mapping", name);
  }

  Output output_;
  const Georeference* georeference_;
  NetcdfFile& file_;
  Common& common_;
  int variable_ = -1;
  Index written_ = 0;
  bool has_formula_ = false;
  /// Its `coordinates` attribute.
  std::string coordinates_;
};

class NetcdfWriter final : public Writer {
 public:
  NetcdfWriter(const std::string& path, const std::vector<Output>& outputs)
      : file_(path, std::transform_reduce(outputs.begin(), outputs.end(), Index{0}, std::plus(),
                                          estimate_size)) {
    // First, so that it is never a variable whose name gives way.
    std::vector<std::string> names;
    names.reserve(outputs.size());
    for (const Output& output : outputs) names.push_back(file_.claim_name(output.info.name));
    for (const Output& output : outputs) {
      variables_.emplace_back(file_, common_, output, names[variables_.size()]);
    }
    file_.set_text(NetcdfFile::kGlobal, "Conventions", "CF-1.9");
    file_.set_text(NetcdfFile::kGlobal, "history", history_of(outputs.at(0)));
  }

  void write(const Box& block, const void* values) override {
    while (variables_.at(current_).complete()) ++current_;
    variables_[current_].write(block, values);
  }

  void finish() override { file_.commit(); }

 private:
  NetcdfFile file_;
  Common common_;
  std::vector<Variable> variables_;
  std::size_t current_ = 0;
};

}  // namespace

std::unique_ptr<Writer> netcdf_writer(const std::string& path, const std::vector<Output>& outputs) {
  return std::make_unique<NetcdfWriter>(path, outputs);
}

}  // namespace sounder::io
