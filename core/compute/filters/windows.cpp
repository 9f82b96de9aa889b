// The filters that are stencils.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/compute/arrays/array_field.h"
#include "core/compute/filters/filter_kernels.h"
#include "core/compute/filters/filters.h"

namespace sounder {
namespace {

using kernel::Triple;
using Kind = Filter::Kind;

Index places_of(Triple reach) {
  return Index{2 * reach.x + 1} * (2 * reach.y + 1) * (2 * reach.z + 1);
}

int reach_of(double sigma) { return static_cast<int>(std::lround(4 * sigma)); }

/// Calls `weight` with the offsets of each place of a window.
template <class T, class Weight>
std::vector<T> window_weights(Triple reach, Weight weight) {
  std::vector<T> weights;
  weights.reserve(places_of(reach));
  for (int z = -reach.z; z <= reach.z; ++z) {
    for (int y = -reach.y; y <= reach.y; ++y) {
      for (int x = -reach.x; x <= reach.x; ++x) weights.push_back(static_cast<T>(weight(x, y, z)));
    }
  }
  return weights;
}

/// Runs a filter's stencils on one volume, or on any number of planes.
template <class T>
class Windows {
 public:
  Windows(Session& session, const Filtering& filtering, const Box& box)
      : session_(session),
        filter_(filtering.filter),
        numbers_(filtering.numbers),
        turn_(filtering.turn),
        cells_(cell_count(box)) {
    const auto [columns, rows, others] = filtering.size(box);
    const Index levels = filter_.on_volume() ? box[box.size() - 3].count : others;
    size_ = {static_cast<int>(columns), static_cast<int>(rows), static_cast<int>(levels)};
  }

  Task<std::vector<BufferPtr>> apply(std::vector<BufferPtr> in) {
    mask_ = in[0];
    const double first = numbers_.empty() ? 0 : numbers_[0];
    switch (filter_.kind) {
      case Kind::gaussian: return blur(in, first);
      case Kind::median: return run(kernel::Median<T>{}, in, all_round(static_cast<int>(first)), 8);
      case Kind::convolve: return convolve(in);
      case Kind::bilateral: {
        const Triple reach = all_round(reach_of(first));
        const kernel::Bilateral<T> stencil{{}, inverse(std::sqrt(2) * numbers_[1])};
        return run(stencil, in, reach, 8, bell(reach, first));
      }
      case Kind::diffuse: return diffuse(in, inverse(first), static_cast<int>(numbers_[1]));
      default: {
        const Triple reach = all_round(static_cast<int>(first));
        return in.size() == 1 ? run(kernel::Kuwahara<T>{}, in, reach, 4)
                              : run(kernel::ColorKuwahara<T>{}, in, reach, 6);
      }
    }
  }

 private:
  Triple all_round(int reach) const { return {reach, reach, filter_.on_volume() ? reach : 0}; }

  /// 1 / scale, but finite even for a scale of 0, so that a difference of 0 times it stays 0.
  static T inverse(double scale) {
    return static_cast<T>(std::min<double>(1 / scale, std::numeric_limits<T>::max()));
  }

  static std::vector<T> bell(Triple reach, double sigma) {
    return window_weights<T>(reach, [&](int x, int y, int z) {
      const int squared = x * x + y * y + z * z;
      return squared == 0 ? 1 : std::exp(-squared / (2 * sigma * sigma));
    });
  }

  /// `effort` is about the work for each place of a window, in additions.
  template <class Stencil>
  Task<std::vector<BufferPtr>> run(Stencil stencil, std::vector<BufferPtr> in, Triple reach,
                                   int effort, std::vector<T> weights = {}) {
    Backend& backend = session_.backend();
    const Element element = mask_->element();
    const BufferPtr table = backend.upload(element, std::ssize(weights), weights.data());
    std::vector<BufferPtr> out(Stencil::kOutputs);
    for (BufferPtr& own : out) own = backend.allocate(element, cells_);
    stencil.size = size_;
    stencil.reach = reach;
    stencil.period = static_cast<int>(turn_.count);
    stencil.first_column = static_cast<int>(turn_.begin);
    stencil.weights = data_of<T>(*table);

    const Index volume = Index{size_.x} * size_.y * size_.z;
    constexpr Index kAdditionsPerBlockCell = 256;
    const Index shares =
        1 + volume * places_of(reach) * effort / (backend.block_cells() * kAdditionsPerBlockCell);
    for (Index first = 0; first < cells_; first += volume) {
      for (int c = 0; c < Stencil::kInputs; ++c) stencil.in[c] = data_of<T>(*in[c]) + first;
      for (int c = 0; c < Stencil::kOutputs; ++c) stencil.out[c] = data_of<T>(*out[c]) + first;
      // The sums that a Gaussian carries from axis to axis pass through holes.
      stencil.mask = Stencil::kOutputs == 2 ? nullptr : data_of<T>(*mask_) + first;
      for (Index share = 0; share < shares; ++share) {
        backend.kernels<FilterKernels>().run(stencil, {share, shares});
        if (shares > 1) session_.report(static_cast<double>(share) / static_cast<double>(shares));
        // Without this wait, a device would queue all the work at once, and it couldn't be
        // cancelled.
        if (share + 1 < shares) backend.synchronize();
        co_await session_.pause();
      }
    }
    co_return out;
  }

  Task<std::vector<BufferPtr>> blur(std::vector<BufferPtr> sums, double sigma) {
    const int r = reach_of(sigma);
    const Triple along_x{r, 0, 0};
    const Triple along_y{0, r, 0};
    const Triple along_z{0, 0, r};
    // The weights sum to 1, so that no partial sum outgrows the values.
    std::vector<T> weights = bell(along_x, sigma);
    const T total = std::reduce(weights.begin(), weights.end());
    for (T& weight : weights) weight /= total;
    sums = co_await run(kernel::BlurFirst<T>(), sums, along_x, 3, weights);
    if (filter_.on_volume())
      sums = co_await run(kernel::BlurMiddle<T>(), sums, along_z, 2, weights);
    co_return co_await run(kernel::BlurLast<T>(), sums, along_y, 2, weights);
  }

  /// Entry n / 2 of a kernel n long lies on the cell itself.
  Task<std::vector<BufferPtr>> convolve(const std::vector<BufferPtr>& in) {
    std::vector<Index> n = filter_.lengths;
    n.insert(n.begin(), 3 - n.size(), 1);
    const Triple reach{static_cast<int>(n[2] / 2), static_cast<int>(n[1] / 2),
                       static_cast<int>(n[0] / 2)};
    return run(kernel::Convolution<T>(), in, reach, 1,
               window_weights<T>(reach, [&](int x, int y, int z) {
                 const Triple at{reach.x - x, reach.y - y, reach.z - z};
                 const bool within = at.x < n[2] && at.y < n[1] && at.z < n[0];
                 return within ? filter_.weights[(at.z * n[1] + at.y) * n[2] + at.x] : 0;
               }));
  }

  Task<std::vector<BufferPtr>> diffuse(std::vector<BufferPtr> values, T sharpness, int steps) {
    const kernel::Diffusion<T> stencil{{}, sharpness, T(1) / (filter_.on_volume() ? 7 : 5)};
    for (int step = 0; step < steps; ++step) {
      session_.report(static_cast<double>(step) / steps);
      values = co_await run(stencil, values, all_round(1), 2);
      session_.backend().synchronize();
    }
    co_return values;
  }

  Session& session_;
  const Filter& filter_;
  const std::vector<double>& numbers_;
  Range turn_;
  Index cells_;
  Triple size_{};
  BufferPtr mask_;
};

}  // namespace

Index window_reach(const Filtering& filtering) {
  switch (filtering.filter.kind) {
    case Kind::gaussian:
    case Kind::bilateral: return reach_of(filtering.numbers[0]);
    case Kind::convolve: return std::ranges::max(filtering.filter.lengths) / 2;
    case Kind::diffuse: return static_cast<Index>(filtering.numbers[1]);
    default: return static_cast<Index>(filtering.numbers[0]);
  }
}

Task<std::vector<BufferPtr>> filter_windows(Session& session, Filtering filtering, Box box) {
  const Cells cells{filtering.array.cells.grid, box, nullptr};
  std::vector<Session::Pending> pending{
      session.ask_once(Request::values(cells, filtering.array.values))};
  for (const Expr& channel : filtering.channels) {
    pending.push_back(session.ask_once(Request::values(cells, channel)));
  }
  std::vector<BufferPtr> in;
  in.reserve(pending.size());
  for (const Session::Pending& own : pending) in.push_back((co_await own).buffer);
  Windows<float> singles(session, filtering, box);
  Windows<double> doubles(session, filtering, box);
  Task<std::vector<BufferPtr>> task =
      filtering.precision() == Precision::f32 ? singles.apply(in) : doubles.apply(in);
  co_return co_await task;
}

}  // namespace sounder
