#pragma once

#include "core/io/metadata.h"
#include "core/io/open.h"
#include "core/io/raw/decoder.h"

namespace sounder::io {

/// Makes `decoder` mask the extra missing values that the user has given for the variable.
inline void mask_added_value(Decoder& decoder, const std::string& variable, const Source& source,
                             Notices& notices) {
  const auto added = source.missing_values.find(variable);
  if (added == source.missing_values.end()) return;
  for (const double value : added->second)
    mask_or_add_notice(decoder, value, "The missing value added to " + variable, notices);
}

}  // namespace sounder::io
