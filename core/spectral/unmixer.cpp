#include "core/spectral/unmixer.h"

namespace sounder::spectral {
namespace {

/// Orthonormal rows, of which the first k span the first k of `rows`.
Matrix basis_of(Matrix rows) {
  for (int k = 0; k < rows.rows(); ++k) {
    // The second round takes out what rounding left of similar spectra.
    for (int round = 0; round < 2; ++round) orthonormalise(rows[k], rows, k);
  }
  return rows;
}

}  // namespace

Projector::Projector(const Strips& strips, const Matrix& directions, std::span<const double> origin)
    : backend_(strips.session().backend()), directions_(directions.rows()) {
  constexpr int kGroup = kernel::Project::kGroup;
  const int bands = directions.columns();
  Matrix weights((directions_ + kGroup - 1) / kGroup * (bands + 1), kGroup);
  for (int k = 0; k < directions_; ++k) {
    const int first = k / kGroup * (bands + 1);
    for (int b = 0; b < bands; ++b) weights(first + b, k % kGroup) = directions(k, b);
    weights(first + bands, k % kGroup) = -dot(origin, directions[k]);
  }
  weights_ = backend_.upload(Element::f64, std::ssize(weights.values()), weights.values().data());
}

kernel::Projection Projector::into(BufferPtr& out, const kernel::Strip& strip) const {
  const Index size = Index{directions_ + 1} * strip.pixels;
  if (!out || out->size() < size) out = backend_.allocate(Element::f64, size);
  backend_.kernels<Kernels>().run(
      kernel::Project{strip, data_of<double>(weights_), directions_, data_of<double>(out)},
      {0, strip.pixels});
  return {data_of<double>(out), strip.pixels, directions_};
}

Unmixer::Unmixer(const Strips& strips, const Matrix& endmembers, Constraint constraint)
    : kernels_(strips.kernels()),
      endmembers_(endmembers),
      gram_(endmembers * endmembers.transposed()),
      constraint_(constraint),
      lift_(constraint == Constraint::full ? gram_.trace() / gram_.rows() : 0),
      directions_(constraint == Constraint::none ? basis_of(endmembers) : endmembers),
      project_(strips, directions_) {
  const Matrix solver =
      constraint == Constraint::none ? (directions_ * endmembers.transposed()).inverse() : gram_;
  solver_ = strips.session().backend().upload(Element::f64, std::ssize(solver.values()),
                                              solver.values().data());
}

std::optional<int> Unmixer::dependent() const {
  kernel::ActiveSet set(gram_.values().data(), gram_.rows(), lift_);
  for (int k = 0; k < gram_.rows(); ++k) {
    if (!set.enter(k)) return k;
  }
  return std::nullopt;
}

std::vector<double> Unmixer::solve(std::span<const double> spectrum) const {
  kernel::ActiveSet set(gram_.values().data(), gram_.rows(), lift_);
  for (int k = 0; k < gram_.rows(); ++k) set.set_product(k, dot(endmembers_[k], spectrum));
  set.solve(constraint_);
  std::vector<double> abundances(gram_.rows());
  for (int k = 0; k < gram_.rows(); ++k) abundances[k] = set.abundance(k);
  return abundances;
}

void Unmixer::operator()(const kernel::Strip& strip, kernel::Planes out) {
  const kernel::Projection from = project_(strip);
  const double* solver = data_of<double>(solver_);
  kernels_.run(constraint_ == Constraint::none
                   ? PixelStep(kernel::UnmixFreely{from, solver, strip.band_count, out})
                   : kernel::Unmix{from, solver, lift_, constraint_, strip.band_count, out},
               {0, strip.pixels});
}

}  // namespace sounder::spectral
