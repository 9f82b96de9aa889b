#pragma once

#include "core/state/document.h"
#include "core/state/entry.h"

namespace sounder::workspace {

/// Rewrites the JSON of a file of version 1 as one of version 2. What it doesn't recognise it
/// leaves, for the schema to read or to refuse.
void migrate_from_version_1(Entry::Json& json);

/// The part of the migration that needs the data that the file was saved with. It makes brushes
/// select the same cells, and names mean the same fields, as in version 1.
void migrate_on_data(Document& document);

}  // namespace sounder::workspace
