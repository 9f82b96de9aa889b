#include "core/analysis/effort.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/lang/deferred.h"
#include "core/lang/walk.h"
#include "core/state/kept_range.h"

namespace sounder {
namespace {

// The rates in this file are rounded from the cases of docs/performance.md.
constexpr double kGpuStartSeconds = 0.6;
constexpr double kCompileSeconds = 0.3;
constexpr double kUploadBytesPerSecond = 1e10;
/// The GPU must be faster by this factor to be chosen, since the estimates are rough.
constexpr double kGpuMargin = 1.5;

/// From this size on a brush lags on the CPU.
constexpr double kLargeInWindow = 1 << 24;

/// The effort for `values` values, given the nanoseconds that each takes on one core and on a GPU.
Effort at_rates(double values, double cpu, double gpu) {
  return {values * cpu * 1e-9, values * gpu * 1e-9};
}

double filter_nanoseconds(const Node& node) {
  const Filter& filter = node.deferred->filter;
  const auto number = [&](std::size_t n) {
    const bool is_known =
        n + 1 < node.operands.size() && node.operands[n + 1]->kind == Node::Kind::constant;
    return is_known ? node.operands[n + 1]->number : 2;
  };
  const auto window = [&](double side) { return std::pow(side, filter.axes.size()); };
  switch (filter.kind) {
    case Filter::Kind::gaussian: return 3 + 2 * number(0);
    case Filter::Kind::median: return 0.6 * window(2 * number(0) + 1);
    case Filter::Kind::bilateral: return 0.8 * window(8 * number(0) + 1);
    case Filter::Kind::diffuse: return 5 * number(1);
    case Filter::Kind::convolve: return 3 + 0.07 * static_cast<double>(filter.weights.size());
    default: return 20;
  }
}

Effort effort_of_node(const Node& node, const Scope& cuts) {
  const double cells = value_count(node, cuts);
  switch (node.kind) {
    case Node::Kind::field:
      if (node.field->is_computed()) return at_rates(cells, 10, 0.1);
      return {.bytes = cells * static_cast<double>(size_of(node.precision))};
    case Node::Kind::operation: {
      const bool is_slow = node.op >= Op::exp && node.op <= Op::atan2;
      return at_rates(cells, is_slow ? 2 : 0.2, 0.001);
    }
    case Node::Kind::lasso:
    case Node::Kind::lookup: return at_rates(cells, 1, 0.005);
    case Node::Kind::deferred: {
      const Deferred& step = *node.deferred;
      if (step.kind == Deferred::Kind::pin) return {};
      const bool sorts = step.kind == Deferred::Kind::sort || step.kind == Deferred::Kind::quantile;
      const double cpu = step.kind == Deferred::Kind::filter ? filter_nanoseconds(node)
                         : sorts                             ? 20
                                                             : 1;
      Effort own =
          at_rates(std::max(cells, value_count(*node.operands.at(0), cuts)), cpu, cpu / 200);
      own.kernels = 1;
      return own;
    }
    default: return {};
  }
}

}  // namespace

Effort& Effort::operator+=(const Effort& other) {
  cpu_seconds += other.cpu_seconds;
  gpu_seconds += other.gpu_seconds;
  bytes += other.bytes;
  kernels += other.kernels;
  return *this;
}

bool gpu_pays(const Effort& effort, int cores) {
  const double on_gpu = kGpuStartSeconds + kCompileSeconds * effort.kernels + effort.gpu_seconds +
                        effort.bytes / kUploadBytesPerSecond;
  return effort.cpu_seconds / cores > kGpuMargin * on_gpu;
}

double value_count(const Node& values, const Scope& cuts) {
  double cells = 1;
  for (const AxisPtr& axis : values.grid.axes) {
    const Index kept = kept_range(cuts, *axis).count;
    cells *= static_cast<double>(std::min(kept, kept_range(values.extent, *axis).count));
  }
  return cells;
}

Effort effort_of(const std::vector<Expr>& expressions, const Scope& cuts) {
  // Two kernels: one for the values' range, and one for the result itself.
  Effort all{.kernels = 2};
  std::set<Digest> seen;
  for (const Expr& root : expressions) {
    all += at_rates(value_count(*root, cuts), 1, 0.005);
    for (const Node* node :
         post_order(root, [&](const Node& own) { return !seen.contains(own.key); })) {
      if (seen.insert(node->key).second) all += effort_of_node(*node, cuts);
    }
  }
  return all;
}

namespace effort {

// The GPU visits all pairs of frames.
Effort trend(double values, double frames) { return at_rates(values, 100, 0.012 * frames); }

Effort regions(double values, double frames, double height) {
  return at_rates(values * frames * height / 500, 120, 5);
}

Effort paths(double values) { return at_rates(values, 4, 0.1); }

Effort spectra(double values) { return at_rates(values, 6, 0.06); }

Effort endmembers(double values) { return at_rates(values, 60, 2); }

Effort correlation(double cells, double variables, bool of_ranks) {
  Effort own = at_rates(cells * variables, 3 + variables / 30 + (of_ranks ? 40 : 0), 0.1);
  own.bytes = cells * variables * sizeof(float);
  return own;
}

Effort lags(double cells, double variables) { return at_rates(cells * variables, 1500, 16); }

Effort isosurface(double values) { return at_rates(values, 4, 0.02); }

Effort volume_picture() { return {4, 0.002}; }

}  // namespace effort

bool window_wants_gpu(const Document& document) {
  if (!document.data) return false;
  const auto is_large = [](const FieldPtr& field) {
    double cells = 1;
    for (const AxisPtr& axis : field->grid().axes) cells *= static_cast<double>(axis->size);
    return cells >= kLargeInWindow;
  };
  return document.first<VolumeState>() != nullptr || document.first<LagState>() != nullptr ||
         std::ranges::any_of(document.data->variables, is_large);
}

}  // namespace sounder
