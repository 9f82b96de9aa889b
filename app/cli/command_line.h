#pragma once

namespace sounder::cli {

/// Runs a subcommand, or else the window. Gives the exit status: 0, 1 for a problem with the data
/// or the machine, 2 for a wrong call.
int run(int argc, char** argv);

}  // namespace sounder::cli
