#pragma once

#include <string>

namespace sounder {

struct LoadedPlugin {
  void* entry = nullptr;
  /// Why `entry` is null, worded to go inside an error message.
  std::string problem;
  /// The file wasn't found at all.
  bool absent = false;
};

/// Whether a plug-in's symbols are visible to libraries that are loaded later. The components that
/// MPI loads need that.
enum class Symbols { own, shared };

/// Looks beside the program, then in ../lib/sounder. A plug-in is never closed, since its libraries
/// leave handlers behind that run when threads and the program end.
LoadedPlugin load_plugin(const char* file, const char* entry, Symbols symbols = Symbols::own);

}  // namespace sounder
