#pragma once

#include "core/data/dataset.h"

namespace sounder::cf {

/// Whether the `featureType` is one of CF's discrete sampling geometries.
bool holds_features(const Dataset& dataset);

/// In a file that holds features, takes the roles x and y from the axes that only count features or
/// samples.
void free_feature_axes(Dataset& dataset);

/// Gives a field that has no plane of cells the positions, depths and dates of its points, as far
/// as the data set tells them and its geometry lacks them.
void locate_points(const Dataset& dataset, FieldInfo& info);

}  // namespace sounder::cf
