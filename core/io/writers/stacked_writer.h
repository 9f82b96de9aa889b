#pragma once

#include <functional>

#include "core/io/write.h"

namespace sounder::io {

/// Writes several fields on one map as the bands of one image, which `open` makes.
/// Throws UsageError if they lie on different maps, or one is more than a map.
std::unique_ptr<Writer> stacked_writer(
    const std::string& path, const std::vector<Output>& outputs,
    const std::function<std::unique_ptr<Writer>(const std::string&, const Output&)>& open);

}  // namespace sounder::io
