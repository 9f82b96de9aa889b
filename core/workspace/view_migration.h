#pragma once

#include "core/state/entry.h"

namespace sounder::workspace {

/// Rewrites one view of a file of version 1, as `migrate_from_version_1` does the rest.
void migrate_view(Entry::Json& view);

}  // namespace sounder::workspace
