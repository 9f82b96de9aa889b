#pragma once

#include <cmath>

#include "core/io/models/cells.h"

namespace sounder::models {

/// The conventions of one model and its kin, where they go beyond CF's. A new one is a file in this
/// folder, named below and in the table in family.cpp.
struct Family {
  /// It is called for one file, and again for all the files of a data set together.
  bool (*recognises)(const Dataset&);
  /// The variables that describe the grid and aren't offered as data, separated by spaces.
  std::string_view grid_variables;
  /// Amends one file's axes and fields before files are combined. May be null.
  void (*prepare)(Dataset&);
  /// Supplies the geometry and the mask of a field that has x and y axes. May be null.
  void (*describe)(Cells&);
  /// A stored value that is missing in every variable, though none says so.
  double missing = NAN;
};

extern const Family emit_family;
extern const Family hycom_family;
extern const Family ioapi_family;
extern const Family mitgcm_family;
extern const Family mom6_family;
extern const Family nemo_family;
extern const Family pop_family;
extern const Family roms_family;
extern const Family wrf_family;

/// Null if no family knows it.
const Family* family_of(const Dataset& dataset);
/// `Family::missing` of the family that is recognised by the global attributes alone; else NaN.
double missing_value(const Dataset& dataset);
/// Applies its family's `grid_variables` and `prepare` to one file.
void prepare(Dataset& dataset);

// For the families' own use.

/// Whether the data set has an axis or a field of one of these names, which are separated by
/// spaces.
bool has_any(const Dataset& dataset, std::string_view names);
/// The first number of a global attribute.
std::optional<double> global_number(const Dataset& dataset, std::string_view name);
/// Puts `axis` in the place of the one of its name.
void set_axis(Dataset& dataset, Axis axis);
/// Sets the stagger of each variable.
void set_staggers(Dataset& dataset, const std::function<Stagger(const FieldInfo&)>& stagger_of);

}  // namespace sounder::models
