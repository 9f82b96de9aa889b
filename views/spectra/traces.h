#pragma once

#include "views/figure/figure.h"

namespace sounder {

/// A spectrum to draw, with a value for each index of the band axis.
struct Trace {
  std::string name;
  /// 0: the pen's default colour.
  Rgba color = 0;
  Curve::Pen pen = Curve::Pen::data;
  spectral::Spectrum values;
  /// Shaded on both sides of the values, if given.
  spectral::Spectrum spread;
};

/// Gives the figure its curves, legend, extent, probe and table. The first trace is drawn on top.
/// Lines break at bad bands, and where wavelengths jump or step back.
void plot_traces(Figure& figure, const AxisPtr& axis, Range bands, std::vector<Trace> traces,
                 SpectraState::Scaling scaling);
/// For a figure that is laid out.
void shade_bad_bands(Figure& figure, const Axis& axis);

}  // namespace sounder
