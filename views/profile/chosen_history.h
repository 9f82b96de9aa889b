#pragma once

#include "core/analysis/scene.h"

namespace sounder {

/// `cells`, a line along `axis`, widened to cover the result that the user chose from a search for
/// change; nothing unless the line runs through that result.
std::optional<Cells> through_chosen(const Document& document, Cells cells, const Axis& axis);

/// For each index of `axis`, the mean of the values that aren't missing.
Task<std::vector<double>> means_along(Session& session, Cells cells, Expr field, AxisPtr axis);

}  // namespace sounder
