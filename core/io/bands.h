#pragma once

#include <array>

#include "core/data/axis.h"
#include "core/io/metadata.h"

namespace sounder::io {

/// Throws DataError, naming the file at `path`, if there are more bands than the limit.
void check_band_count(Index count, std::string_view path);

/// Gives a band axis its wavelengths, in nm if `units` or the size of `values` tell what they
/// are. Its widths, which are in the same units, are converted too. Whatever had to be inferred is
/// said in `notices`.
void set_wavelengths(Axis& axis, std::vector<double> values, std::string_view units,
                     Notices& notices);

/// Sets wavelengths from the axis's labels if each ends in one: "450.2 nm", "Band 3 (450.2)".
void set_wavelengths_from_labels(Axis& axis, std::string_view units, Notices& notices);

/// Three good bands in true colour, or else a single one for a grey picture.
std::vector<Index> choose_default_bands(const Axis& axis);

/// One class of a classified image.
struct ClassEntry {
  Index value = 0;
  std::string name;
  /// Red, green and blue, from 0 to 255.
  std::optional<std::array<int, 3>> colour;
};

/// CF's `flag_values` and `flag_meanings`, and `flag_colors` as #rrggbb, as far as they are known.
std::vector<Attribute> legend_attributes(const std::vector<ClassEntry>& classes);

/// The attributes of a map that Sounder has classified, whose values run from 0:
/// `legend_attributes`, and `class_names` with each name as it is spelled, on a line of its own.
/// Images store such a map as whole numbers.
std::vector<Attribute> class_map_attributes(const std::vector<ClassEntry>& classes);
/// The classes of a map that has `class_map_attributes`; none for any other field.
std::vector<ClassEntry> classes_of_map(const std::vector<Attribute>& attributes);

}  // namespace sounder::io
