#pragma once

// The members of a workspace file, and their limits. Each function takes its struct apart with a
// structured binding, so a new member doesn't compile until it is saved too. Keys and names are the
// format: to add, rename or remove one, raise kWorkspaceVersion and write a migration.

#include "core/state/entry.h"
#include "core/workspace/workspace.h"

namespace sounder::workspace {

void transfer(Entry& entry, Workspace& workspace);

// What schema.cpp and view_schema.cpp share.
void transfer(Entry& entry, ViewState& state);

}  // namespace sounder::workspace
