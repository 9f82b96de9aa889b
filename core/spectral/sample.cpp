#include "core/spectral/sample.h"

#include "core/spectral/unmixer.h"

namespace sounder::spectral {

Matrix signal_basis(int count, const Statistics& statistics, const Eigenpairs& components) {
  Matrix basis(count, components.vectors.columns());
  std::copy_n(components.vectors.values().begin(), (count - 1) * basis.columns(),
              basis.values().begin());
  std::ranges::copy(statistics.mean, basis[count - 1].begin());
  orthonormalise(basis[count - 1], basis, count - 1);
  return basis;
}

std::vector<double> in_basis(const Matrix& basis, std::span<const double> spectrum) {
  std::vector<double> coordinates(basis.rows());
  for (int k = 0; k < basis.rows(); ++k) coordinates[k] = dot(basis[k], spectrum);
  return coordinates;
}

bool is_drawn(Index pixel, Index most, Index usable) {
  // Multiples of the golden ratio fall evenly, and in step with no width of an image.
  const std::uint64_t place = static_cast<std::uint64_t>(pixel) * 0x9e3779b97f4a7c15;
  return static_cast<double>(place >> 11) * 0x1p-53 * static_cast<double>(usable) <
         static_cast<double>(most);
}

Task<Matrix> sample_pixels(const Strips& strips, const Matrix& basis, Index usable, Index most) {
  std::vector<double> values;
  Projector project(strips, basis);
  const Strips::Visit draw = [&](const kernel::Strip& strip, Index first) {
    const Index pixels = strip.pixels;
    const BufferPtr out = strips.session().backend().allocate(Element::f32, basis.rows() * pixels);
    strips.kernels().run(kernel::Narrow{project(strip), {data_of<float>(out), kernel::U64(pixels)}},
                         {0, pixels});
    std::vector<float> planes(out->size());
    out->read({0, out->size()}, planes.data());
    for (Index pixel = 0; pixel < pixels; ++pixel) {
      if (std::isnan(planes[pixel]) || !is_drawn(first + pixel, most, usable)) continue;
      for (int d = 0; d < basis.rows(); ++d) values.push_back(planes[d * pixels + pixel]);
    }
  };
  co_await strips.for_each(draw);
  Matrix sample(static_cast<int>(values.size()) / basis.rows(), basis.rows());
  sample.values() = std::move(values);
  co_return sample;
}

}  // namespace sounder::spectral
