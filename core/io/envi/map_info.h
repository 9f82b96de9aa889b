#pragma once

#include "core/io/envi/header.h"
#include "core/io/image_plane.h"

namespace sounder::envi {

/// From `map info` and its companions, or else from `geo points`.
io::ImagePlace read_place(const Header& header, io::Notices& notices);

}  // namespace sounder::envi
