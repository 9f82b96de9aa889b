#pragma once

#include "core/state/document.h"
#include "core/workspace/entry.h"

namespace sounder::workspace {

/// Rewrites the JSON of a file of version 1 as one of version 2. What it doesn't recognise it
/// leaves, for the schema to read or to refuse.
void migrate_from_version_1(Entry::Json& json);

/// The part of that migration which needs the data that the file was saved with. In version 1 a
/// brush that hung over the end of a longitude axis stopped there; now it would go on round the
/// globe. Such brushes get the map that they were drawn on, and so keep their cells.
void stop_brushes_at_the_seam(Document& document);

}  // namespace sounder::workspace
