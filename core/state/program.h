#pragma once

#include "core/lang/script.h"
#include "core/state/store.h"

namespace sounder {

/// The text of a .scout file. Throws DataError.
std::string read_program(const std::string& path);

/// For `derive`: checks the document's program on `data`, and adds what it publishes.
void publish_program(Document& document, Dataset& data);

/// The number of the render block that a view shows, or 0.
int block_of(const ViewState& state);
/// Null for 0. Throws UsageError if the program has no such block of that kind.
const Script::Render* render_block(const Document& document, int block, Script::Render::Kind kind);

namespace commands {

// Both keep a view for each render block, and a selection for each `select`. Applying them throws
// UsageError if the program has a fault.

/// Parameters that it declares as before keep their values.
Command set_program(std::string source);
Command set_parameter(std::string name, double value);

}  // namespace commands
}  // namespace sounder
