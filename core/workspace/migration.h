#pragma once

#include "core/workspace/entry.h"

namespace sounder::workspace {

/// Rewrites the JSON of a file of version 1 as one of version 2. What it doesn't recognise it
/// leaves, for the schema to read or to refuse.
void migrate_from_version_1(Entry::Json& json);

}  // namespace sounder::workspace
