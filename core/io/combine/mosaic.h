#pragma once

#include "core/data/dataset.h"
#include "core/io/metadata.h"

namespace sounder::io {

/// Puts images that cover different parts of one lattice of pixels on a grid that holds them all,
/// and makes those of one day one image. Any other files stay as they are.
void make_mosaics(std::vector<Dataset>& parts, Notices& notices);

}  // namespace sounder::io
