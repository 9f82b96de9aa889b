#pragma once

#include "core/analysis/scene.h"
#include "views/figure/figure.h"

namespace sounder {

/// If `cells` are one cell's history of the series whose trends or breaks are sought, adds its fit
/// to the figure. Gives the result in words, or "".
Task<std::string> add_fitted_history(const Scene& scene, std::string text, Cells cells,
                                     AxisPtr along, std::vector<double> positions, Figure& figure);

}  // namespace sounder
