#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "core/base/error.h"

namespace sounder::fuzz {

/// Each target defines this. It may refuse its input with a DataError, and in no other way.
void try_input(std::string_view bytes);

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace sounder::fuzz
