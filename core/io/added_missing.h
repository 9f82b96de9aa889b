#pragma once

#include "core/io/metadata.h"
#include "core/io/open.h"
#include "core/io/raw/decoder.h"

namespace sounder::io {

/// Masks the user's further missing value for the variable, if there is one.
inline void mask_added_value(Decoder& decoder, const std::string& variable, const Source& source,
                             Notices& notices) {
  const auto added = source.missing_values.find(variable);
  if (added == source.missing_values.end()) return;
  mask_or_tell(decoder, added->second, "The missing value added to " + variable, notices);
}

}  // namespace sounder::io
