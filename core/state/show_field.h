#pragma once

#include "core/state/store.h"

namespace sounder::commands {

/// Shows a variable or an expression in the first view of the kind that suits it, which it adds if
/// need be: a slice for a map or points, a series along time, and else a profile. A single number
/// is left to the statistics. Applying it throws UsageError.
Command show_field(std::string text);

}  // namespace sounder::commands
