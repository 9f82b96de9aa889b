#pragma once

#include "core/spectral/strips.h"

namespace sounder::spectral {

/// Multiplies strips by the rows of a matrix.
class Projector {
 public:
  /// `origin`, if given, is first taken from each spectrum.
  Projector(const Strips& strips, const Matrix& directions, std::span<const double> origin = {});

  /// Valid until the next call.
  kernel::Projection operator()(const kernel::Strip& strip) { return into(out_, strip); }
  /// In a buffer that several share. It is replaced if it is too small.
  kernel::Projection into(BufferPtr& out, const kernel::Strip& strip) const;

 private:
  Backend& backend_;
  int directions_;
  BufferPtr weights_;
  BufferPtr out_;
};

/// Solves for the abundances of the rows of a matrix.
class Unmixer {
 public:
  Unmixer(const Strips& strips, const Matrix& endmembers, Constraint constraint);

  /// The first endmember that is a mixture of those before it, which leaves abundances undefined.
  std::optional<int> dependent() const;
  /// The abundances of one spectrum on the host. Needs a constraint.
  std::vector<double> solve(std::span<const double> spectrum) const;
  /// As kernel::Unmix.
  void operator()(const kernel::Strip& strip, kernel::Planes out);

 private:
  Kernels& kernels_;
  Matrix endmembers_;
  Matrix gram_;
  Constraint constraint_;
  double lift_;
  /// What spectra are projected on.
  Matrix directions_;
  Projector project_;
  /// What turns those products into abundances.
  BufferPtr solver_;
};

}  // namespace sounder::spectral
