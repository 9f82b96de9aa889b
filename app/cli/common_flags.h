#pragma once

#include "app/backends.h"
#include "app/cli/subcommand.h"

namespace sounder::cli {

// The options that all subcommands have.
std::vector<Option> data_flags();
std::vector<Option> engine_flags();

/// What the engine's options ask to compute on. Throws UsageError.
Hardware chosen_hardware(const Arguments& arguments);
/// `anywhere` if the call has --launcher.
FileLocation place_of_files(const Arguments& arguments);

Engine::Options chosen_engine(const Arguments& arguments,
                              FileLocation files = FileLocation::anywhere);
/// The same, but `auto` starts the GPU only when the window needs it, unless the files are large.
Engine::Options window_engine(const Arguments& arguments);

}  // namespace sounder::cli
