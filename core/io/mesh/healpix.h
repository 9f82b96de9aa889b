#pragma once

#include "core/io/mesh/meshes.h"

namespace sounder::mesh {

/// The cells along a side of each of HEALPix's twelve faces, if it has so many in all; else 0.
Index healpix_side(Index cells);

/// Finds HEALPix meshes by what the user has stated, or else by the attributes of a grid mapping or
/// a coordinate.
std::vector<MeshDescription> healpix_meshes(Dataset& dataset, StatedMesh stated);

}  // namespace sounder::mesh
