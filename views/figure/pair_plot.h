#pragma once

#include "core/analysis/scene.h"
#include "views/figure/placement.h"

namespace sounder {

/// What scatter plots and 2-D histograms have in common: one field against another.
struct PairPlot {
  Expr x;
  Expr y;
  /// With the scales, the title, and the data's ranges or their bulk as its extent.
  Figure figure;
  Window whole;
};

Task<PairPlot> make_pair_plot(const Scene& scene, std::string x, std::string y, bool bulk);
/// Sets `whole` and the figure's extent from `x` and `y`, which may be null.
Task<bool> fit_axes(const Scene& scene, PairPlot& plot, bool bulk);

/// A probe that gives the coordinates, and the bin under them as `noun`.
std::function<std::vector<std::string>(Point)> bin_probe(const Figure& figure,
                                                         const Request& request, BufferPtr bins,
                                                         std::string noun);

}  // namespace sounder
