#pragma once

// Where the results of regridding lie. Nothing is read until a part of a geometry is.

#include "core/geo/regrid/plan.h"
#include "core/geo/regrid/sparse_weights.h"

namespace sounder {

/// The geometry of a regridded field: the target's positions, and either the target's levels or, if
/// the source's levels are kept, their true depths at those positions.
Geometry regridded_geometry(const RegridPlan& plan, RegridMethod method);

/// From the faces of a model's cells to their centres, along one axis.
struct FacesToCentres {
  AxisPtr faces;
  AxisPtr centres;
  /// As in `Stagger`. With 0 the values stay where they are, and only change their axis.
  int side;

  /// The index of the face before a centre. The next one is after it.
  Index face_before(Index centre) const { return side > 0 ? centre - 1 : centre; }
};

/// `info` at the centres. Positions and measures are estimated from those of the faces.
FieldInfo centred_info(FieldInfo info, const FacesToCentres& move);

/// Takes the horizontal parts of the geometry of `other` if that lies on the same columns, and the
/// vertical ones if also on the same levels. Says whether it took both.
bool borrow_geometry(FieldInfo& info, const FieldInfo& other);

}  // namespace sounder
