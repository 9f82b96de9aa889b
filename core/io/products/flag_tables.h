#pragma once

#include "core/data/types.h"

// What the bits of products' quality layers mean, by their guides, as CF's attributes.

namespace sounder::products {

/// For a layer of Collection 2, such as QA_PIXEL; none if it holds no flags.
std::vector<Attribute> landsat_flags(std::string_view layer, bool has_cirrus_band);
/// For the scene classes, SCL.
std::vector<Attribute> sentinel2_classes();
/// For the state of surface reflectance, such as MOD09GA's state_1km_1; else none.
std::vector<Attribute> modis_flags(std::string_view array);

}  // namespace sounder::products
