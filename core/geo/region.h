#pragma once

#include "core/data/field.h"

namespace sounder {

/// 1 at the places of `cells` that lie in a file's polygons, else 0; null if they have no places.
/// Each is tested in the polygons' own projection. `choices` are as for `io::chosen_features`. The
/// file is read when the values are.
FieldPtr region_field(std::string name, const std::string& path,
                      const std::vector<std::string>& choices, const FieldInfo& cells);

/// Throws DataError or UsageError if such a field couldn't be read.
void check_region(const std::string& path, const std::vector<std::string>& choices);

}  // namespace sounder
