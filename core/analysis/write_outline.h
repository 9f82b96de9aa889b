#pragma once

#include "core/state/document.h"

namespace sounder {

/// Writes the brushes of the active selection as GeoJSON, and gives their number. Throws UsageError
/// unless each was drawn on a map and adds cells, and DataError.
int write_outline(const Document& document, const std::string& path);

}  // namespace sounder
