#pragma once

#include "core/data/field.h"
#include "core/io/metadata.h"

// Converts between a CF grid mapping and a field's projection.

namespace sounder::cf {

/// Gives a field the projection that `mapping`, the attributes of its grid mapping, states for its
/// x and y axes. Unless the field has longitudes and latitudes already, it gets those that follow.
/// A mapping that can't be used gives a notice.
void apply_grid_mapping(FieldInfo& info, const std::vector<Attribute>& mapping,
                        io::Notices& notices);

/// The attributes of a grid mapping for `crs`, for axes whose unit is `scale` times the system's
/// unit: `crs_wkt`, and CF's parameters if they can describe it exactly. None if the system isn't
/// understood.
std::vector<Attribute> grid_mapping_of(const std::string& crs, double scale);

}  // namespace sounder::cf
