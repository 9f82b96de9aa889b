#pragma once

// What the computed fields on a cube's pixels are made of.

#include "core/spectral/strips.h"

namespace sounder::spectral {

/// Fills a strip's part of the planes.
using Mapper = std::function<void(const kernel::Strip&, kernel::Planes)>;
/// Sets a mapper up. It may choose other bands.
using Preparation = std::function<Task<Mapper>(Strips&)>;

AxisPtr layer_axis(std::string name, Index size, std::vector<std::string> labels = {});

/// A field whose planes are computed together, for just the pixels that are asked for.
FieldPtr map_field(const Cube& cube, const FieldInfo& info, Digest identity, Preparation prepare);
/// One plane of a stack, under another name.
FieldPtr plane_of(const FieldPtr& stack, Index plane, FieldInfo info);

/// A cache key for the spectra's values. Throws UsageError if they have other bands than the cube.
Digest key_of_spectra(const Cube& cube, const std::vector<Endmember>& spectra);
/// A row for each spectrum, over the bands in which all have values, which `strips` is left with.
Matrix shared_bands(Strips& strips, const std::vector<Endmember>& spectra);

/// For a field that holds their numbers, from 1, and 0 for none of them.
std::vector<Attribute> legend_of(const std::vector<Endmember>& spectra);

}  // namespace sounder::spectral
