#pragma once

#include "core/state/store.h"

namespace sounder {

/// For `derive`: adds those of the document's formulas that have a meaning on `data`, and that it
/// lacks.
void publish_formulas(const Document& document, Dataset& data);

namespace commands {

/// Applying it throws UsageError if one has no meaning, or its name is taken.
Command add_formulas(std::vector<Formula> formulas);
/// What uses it is dropped, as `derive_and_prune` says.
Command remove_formula(std::string name);

}  // namespace commands
}  // namespace sounder
