#pragma once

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
  /// The notices that concern one variable or axis only, each under that one's name.
  std::vector<Attribute> notice_subjects;
  /// If this one holds derived fields too: what the files alone hold.
  std::shared_ptr<const Dataset> base;

  /// A variable, an auxiliary field, a band or an axis's coordinate; or null.
  FieldPtr find(std::string_view name) const;
  AxisPtr find_axis(std::string_view name) const;
  /// Every name that `find` knows.
  std::vector<std::string> names() const;
  /// Adds a notice that concerns only the variable or axis of that name.
  void tell(const std::string& subject, const std::string& notice);
};

using DatasetPtr = std::shared_ptr<const Dataset>;

/// The general notices, and those about the variables that `text` names and about their axes and
/// geometry. A text that names no variable stands for the first.
std::vector<std::string> notices_for(const Dataset& dataset, std::string_view text);

/// "b1" for index 0.
std::string band_name(Index index);

}  // namespace sounder
