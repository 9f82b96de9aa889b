#pragma once

// What the language does differently on a mesh, which has no rows and columns.

#include "core/lang/regridding.h"

namespace sounder {

bool lies_on_mesh(const Expr& values);
/// Throws UsageError, which shows how to regrid them, if the values lie on a mesh.
void require_rows(const Expr& values, std::string_view function);

/// The derivative towards the east (`Role::x`) or the north, per metre and at constant depth.
Expr mesh_derivative(const Expr& values, Role role);
/// The length of the gradient, with its vertical part if there are levels.
Expr mesh_gradient(const Expr& values);
/// The divergence or the vorticity of an eastward and a northward flow.
Expr mesh_flow(Regridding::Kind kind, const Expr& u, const Expr& v);

}  // namespace sounder
