#pragma once

#include <string>
#include <vector>

namespace sounder::gpu {

/// A shared library opened on first use, so that the program starts where it is absent.
/// It stays loaded for good.
class LoadedLibrary {
 public:
  /// Opens the first of `candidates` that loads. Throws DeviceError.
  explicit LoadedLibrary(const std::vector<std::string>& candidates);

  /// Throws DeviceError.
  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address(name));
  }

 private:
  void* address(const char* name) const;

  void* handle_ = nullptr;
};

}  // namespace sounder::gpu

/// Declares a member that points to the function `name` of the member `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define SOUNDER_IMPORT(member, name) decltype(name)* member = library.find<decltype(name)>(#name)
