#pragma once

#include "core/io/cf/container.h"
#include "core/io/open.h"

namespace sounder::cf {

/// The axes and fields of one container, by CF's conventions and those of the model that wrote it.
/// They get their masks and geometry later, from `link_grids`. Throws DataError.
Dataset read(const Container& file, const std::string& path, const Source& source);

}  // namespace sounder::cf
