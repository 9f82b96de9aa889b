#pragma once

#include "core/data/dataset.h"
#include "core/io/envi/header.h"

namespace sounder::envi {

/// Reads `map info` and its companions. If the image lies along the map's axes, `x` and `y`, whose
/// sizes are set, get the coordinates of the pixels' centres.
Georeference read_georeference(const Header& header, Axis& x, Axis& y, io::Notices& notices);

}  // namespace sounder::envi
