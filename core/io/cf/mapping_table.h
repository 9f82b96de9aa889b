#pragma once

#include <optional>

#include "core/geo/crs.h"
#include "core/io/metadata.h"

// The projections of CF's appendix F, as attributes and as PROJ's parameters.

namespace sounder::cf {

/// "+proj=…", in metres. `axis_unit` is the length of the x and y axes' unit, which false eastings
/// are in. Throws DataError, with a clause that says what is unknown or lacking.
std::string proj_string_of(const std::vector<Attribute>& mapping, double axis_unit);

/// The reverse. It is empty unless the attributes say just what `crs` does.
std::vector<Attribute> mapping_of(const CrsInfo& crs, double axis_unit);

/// The value of "+key=value" in a PROJ string: "" for a bare "+key", nothing if it is absent.
std::optional<std::string_view> proj_parameter(std::string_view proj, std::string_view key);

}  // namespace sounder::cf
