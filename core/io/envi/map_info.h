#pragma once

#include "core/io/envi/header.h"
#include "core/io/image_plane.h"

namespace sounder::envi {

/// Where the image lies, from `map info` and its companions, or else from `geo points`.
io::ImagePlace read_place(const Header& header, io::Notices& notices);

}  // namespace sounder::envi
