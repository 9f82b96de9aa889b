#pragma once

#include "core/io/open.h"

namespace sounder {

/// Data sets and workspaces, the latest first.
std::vector<Source> recent_sources();
void remember(const Source& source);

}  // namespace sounder
