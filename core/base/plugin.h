#pragma once

#include <string>

namespace sounder {

struct LoadedPlugin {
  void* entry = nullptr;
  /// Why there is no entry, as a clause.
  std::string problem;
  /// The file wasn't found at all.
  bool absent = false;
};

/// Whether libraries that are loaded later see those of a plug-in, as MPI's own parts must.
enum class Symbols { own, shared };

/// Looks beside the program, then in ../lib/sounder. A plug-in is never closed, since its libraries
/// leave handlers behind that run when threads and the program end.
LoadedPlugin load_plugin(const char* file, const char* entry, Symbols symbols = Symbols::own);

}  // namespace sounder
