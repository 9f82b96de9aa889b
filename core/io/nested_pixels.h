#pragma once

#include "core/data/field.h"

namespace sounder::io {

/// Whether two images cover the same part of one map at different resolutions, so that each pixel
/// of one is a block of the other's.
bool are_nested(const FieldInfo& a, const FieldInfo& b);

/// A field of such an image on the pixels of the other, each of which has the value at its middle.
FieldPtr on_pixels_of(FieldPtr field, const FieldInfo& other);

}  // namespace sounder::io
