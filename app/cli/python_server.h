#pragma once

#include "app/cli/call_cache.h"
#include "app/cli/subcommand.h"

namespace sounder::cli {

/// Runs each call that Python sends, by `run`, until Python goes. What a call prints goes to this
/// process's own output, which Python reads. Gives the exit status.
int serve_python(const std::string& sockets, const std::vector<Subcommand>& subcommands,
                 const std::function<void(const std::vector<std::string>&, CallCache&)>& run);

}  // namespace sounder::cli
