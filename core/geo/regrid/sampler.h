#pragma once

#include "core/geo/ground.h"
#include "core/geo/regrid/sparse_weights.h"

namespace sounder {

/// Gives the weights of a ground's cells, as j · nx + i, at some places. Any thread.
using Sampler = std::function<SparseWeights(std::span<const LonLat>)>;

/// For the nearest cell, or else bilinear between four centres. The ground is on the Earth.
Sampler sampler_of(const Ground& ground, RegridMethod method);

/// In curved_sampler.cpp: the same for cells that each have a position of their own.
Sampler curved_sampler(const Ground& ground, RegridMethod method);
/// In mesh/mesh_sampler.cpp: the cell that covers a place, or else linear between three centres.
Sampler mesh_sampler(const Ground& ground, RegridMethod method);

}  // namespace sounder
