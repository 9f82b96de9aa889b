#pragma once

#include <functional>
#include <span>

#include "core/data/field.h"

namespace sounder {

/// What one file, or several that belong together, holds.
struct Dataset {
  std::vector<std::string> paths;
  std::vector<AxisPtr> axes;
  /// The data variables, in the file's order.
  std::vector<FieldPtr> variables;
  /// Known by name but not offered as data: 2-D latitudes, cell bounds, grid metrics.
  std::vector<FieldPtr> auxiliary;
  /// An image cube, also among `variables`, whose planes along its first axis are b1, b2…
  FieldPtr cube;
  /// The cube's bands that make a good first picture, from 0: red, green and blue; one; or none.
  std::vector<Index> default_bands;
  std::vector<Attribute> attributes;
  /// What was assumed or skipped in reading, as sentences for the user.
  std::vector<std::string> notices;
  /// The notices that concern one variable or axis only, each under the name of that variable or
  /// axis.
  std::vector<Attribute> notice_subjects;

  // The members below are set in a document's data set, which holds the fields of all its inputs
  // and the derived fields.
  /// The inputs' names. Except in the first input, the names of fields and axes start with the
  /// input's name and a dot.
  std::vector<std::string> inputs;
  /// Further names of axes that several inputs share.
  std::map<std::string, std::string, std::less<>> aliases;
  /// A field for each selection, which is 1 in the selected cells. Only expressions can name these
  /// fields, and any other field of the same name hides them.
  std::vector<FieldPtr> selections;
  /// For each selection's name, a function that gives the selection on another grid, or null if it
  /// has no meaning there.
  using OnGrid = std::function<FieldPtr(const Grid&, const Dataset&)>;
  std::map<std::string, OnGrid> selections_elsewhere;
  /// Equal for data sets that differ in their selections alone.
  std::uint64_t edition = 0;

  /// A variable, an auxiliary field, a band or an axis's coordinate; or null.
  FieldPtr find(std::string_view name) const;
  AxisPtr find_axis(std::string_view name) const;
  /// The added input that a field or an axis of that name belongs to; "" for the first input's, and
  /// for derived fields.
  std::string_view input_of(std::string_view name) const;
  /// A copy with only the variables of one input. `input` is a name as `input_of` returns it.
  Dataset part(std::string_view input) const;
  /// x, y, z or time, if the field holds some variable's longitudes, latitudes, depths or dates.
  std::optional<Role> position_role(const Field& field) const;
  /// Every name that `find` knows.
  std::vector<std::string> names() const;
  /// Adds a notice that concerns only the variable or axis of that name.
  void tell(const std::string& subject, const std::string& notice);
};

using DatasetPtr = std::shared_ptr<const Dataset>;

/// The general notices, and those about the variables that `text` names and about their axes and
/// geometry. A text that names no variable stands for the first.
std::vector<std::string> notices_for(const Dataset& dataset, std::string_view text);

/// An error message if `scope` names an axis or an index that `data` lacks; else "".
std::string scope_error(const Scope& scope, const Dataset& data);

/// Whether two axes of one name have the same coordinates too.
bool is_same(const Axis& a, const Axis& b);

/// "b1" for index 0.
std::string band_name(Index index);

/// The attribute that marks a band axis whose labels are also names in the field language.
constexpr const char* kBandsNamedBy = "bands_named_by";
/// The product's names for its bands, such as Landsat's "SR_B4" (which is b3 if band 1 is absent);
/// empty if the axis has no such names.
std::span<const std::string> own_band_names(const Axis& bands);

}  // namespace sounder
