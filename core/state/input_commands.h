#pragma once

#include "core/state/store.h"

/// The commands that change a document's data sets. They take inputs that `qualify` has named.
namespace sounder::commands {

/// Keeps the views and selections that make sense on the new data, else starts with useful views.
Command open(std::vector<Input> inputs);
inline Command open(const Source& source, const DatasetPtr& data) {
  return open({{kMainName, source, data, data}});
}

/// Adds, replaces or removes data sets, and keeps all else that has a meaning on them. Sliders keep
/// their dates and depths. Applying it throws UsageError if the program or an analysis would fail.
Command set_inputs(std::string label, std::vector<Input> inputs);

}  // namespace sounder::commands
