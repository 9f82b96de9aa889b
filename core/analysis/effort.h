#pragma once

// What `--backend auto` goes by. It uses sizes and never a clock, so a call always gets the same
// back end on one machine, and with it the same digits.

#include "core/state/document.h"

namespace sounder {

/// About what some work costs beside reading its files, which the CPU does for either back end.
struct Effort {
  /// On one core.
  double cpu_seconds = 0;
  double gpu_seconds = 0;
  /// What has to cross to a GPU.
  double bytes = 0;
  /// What a GPU has to compile.
  double kernels = 0;

  Effort& operator+=(const Effort& other);
};

/// Whether a GPU, including the time to start it, would clearly finish sooner than `cores` cores.
bool gpu_pays(const Effort& effort, int cores);

/// How many values an expression has within the cuts.
double value_count(const Node& values, const Scope& cuts);

/// The effort of passes over these expressions. What they share counts once.
Effort effort_of(const std::vector<Expr>& expressions, const Scope& cuts);

/// What an analysis adds to a pass over that many values.
namespace effort {

Effort trend(double values, double frames);
/// `height` is that of the tallest region.
Effort regions(double values, double frames, double height);
Effort paths(double values);
/// Unmixing, components and the like.
Effort spectra(double values);
Effort endmembers(double values);
/// `cells` are those of one variable.
Effort correlation(double cells, double variables, bool of_ranks);
Effort lags(double cells, double variables);
Effort isosurface(double values);
/// Of one picture, whatever the size of its data.
Effort volume_picture();

}  // namespace effort

/// Whether the window would gain from a GPU: it has large data, or a view that is slow on the CPU.
bool window_wants_gpu(const Document& document);

}  // namespace sounder
