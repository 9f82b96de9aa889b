#pragma once

#include "core/compute/session.h"
#include "core/spectral/cube.h"
#include "core/spectral/settings.h"

/// Computed fields on a cube's pixels, missing at those that aren't usable. Each function throws
/// UsageError for what it can tell without reading; other faults come up when a field is computed.
namespace sounder::spectral {

struct UnmixingFields {
  FieldPtr abundance;  ///< (endmember, y, x)
  FieldPtr rmse;
  /// The number of the most abundant endmember, from 1.
  FieldPtr dominant;
  FieldPtr angle;  ///< (endmember, y, x)
};
/// Over the good bands in which all endmembers have values.
UnmixingFields unmixing_fields(const Cube& cube, const std::vector<Endmember>& endmembers,
                               Constraint constraint);

/// If the endmembers seem to be in other units than the cube, what to multiply them by: the sum of
/// their non-negative abundances in the mean pixel.
Task<std::optional<double>> scale_mismatch(Session& session, Cube cube,
                                           std::vector<Endmember> endmembers);

/// Spectra that are this many times brighter or dimmer than the cube must be in other units, such
/// as percent. Light and shade never differ so much.
constexpr double kOtherUnits = 20;
/// Throws UsageError if the spectra are kOtherUnits times brighter or dimmer than the cube.
Task<bool> require_same_scale(Session& session, Cube cube, std::vector<Endmember> spectra);

/// The first components, as pc(component, y, x) or mnf(mnf_component, y, x). Those along which
/// nothing varies are 0.
FieldPtr component_field(const Cube& cube, Transform transform, int count);

/// absorption_position(y, x) and absorption_depth(y, x), of the deepest one within `range`.
std::vector<FieldPtr> absorption_fields(const Cube& cube, Interval range);

}  // namespace sounder::spectral
