#pragma once

#include <optional>

#include "core/base/digest.h"
#include "core/io/vectors/features.h"

namespace sounder::io {

/// A digest that changes when the file does. Throws DataError if it can't be read.
Digest state_of_file(const std::string& path);

/// What OGR reads of a file; the last few are kept. Rings in degrees have no jumps of longitude.
/// Any thread. Throws DataError, also if it has no shapes.
std::shared_ptr<const FeatureLayers> read_features(const std::string& path);

/// The features for which one of "ATTRIBUTE=VALUE" holds, with their layers; all, if there are no
/// choices. Letter case doesn't count. Throws UsageError if none is left.
std::vector<std::pair<const FeatureLayer*, const Feature*>> chosen_features(
    const FeatureLayers& layers, const std::vector<std::string>& choices, const std::string& path);

/// The position of an attribute, whatever its letter case.
std::optional<std::size_t> find_attribute(const FeatureLayer& layer, std::string_view name);

}  // namespace sounder::io
