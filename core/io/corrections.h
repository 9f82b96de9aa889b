#pragma once

#include "core/io/metadata.h"
#include "core/io/open.h"
#include "core/io/raw/decoder.h"

namespace sounder::io {

/// Gives axes the roles that the user chose. An axis that had such a role beside them loses it.
void assign_roles(Dataset& dataset, const std::map<std::string, Role>& roles);

/// Makes every image and spectrum missing in the bands that its axis lists as bad.
void mask_bad_bands(Dataset& dataset);

/// Adds to the bad bands of the band axis, or of the cube's first. Throws UsageError.
void add_bad_bands(Dataset& dataset, const std::vector<Index>& bands);

/// Throws UsageError if a correction names no axis or variable of `dataset`.
void check_names(const Dataset& dataset, const Source& source);

/// Gives those variables the standard names of their kinds.
void assign_kinds(Dataset& dataset, const std::map<std::string, SeawaterKind>& kinds);

/// Makes `decoder` mask the extra missing values that the user has given for the variable.
void mask_added_value(Decoder& decoder, const std::string& variable, const Source& source,
                      Notices& notices);

}  // namespace sounder::io
