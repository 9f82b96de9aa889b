#pragma once

#include <gmock/gmock.h>

#include "core/compute/engine.h"
#include "core/lang/parser.h"
#include "gpu/gpu.h"
#include "tests/support/fields.h"
#include "tests/support/reference.h"

namespace sounder::test {

/// Runs each test on every back end; skips it on CUDA where there is no GPU.
class BackendTest : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  Engine& engine() { return *engine_; }
  /// Starts afresh with a limit on cached fields.
  void limit_memory(std::size_t bytes);
  /// Starts afresh with a GPU that sums so. The CPU has only one way.
  void sum_in(gpu::Summation summation);

  /// The results of requests that are asked together.
  std::vector<Result> compute_all(const std::vector<Request>& requests);
  Result compute(const Request& request) { return compute_all({request}).front(); }
  /// Reductions included.
  std::vector<double> evaluate(const Expr& expr, const Expr& filter = nullptr,
                               const Scope& scope = {});
  std::vector<double> evaluate(const std::string& text, const Dataset& data) {
    return evaluate(parse_expression(text, data));
  }

 private:
  std::shared_ptr<Backend> backend_;
  std::unique_ptr<Engine> engine_;
};

template <class X, class Y>
std::vector<double> reference_bins(const std::vector<X>& x, const BinAxis& x_bins,
                                   const std::vector<Y>& y, const BinAxis& y_bins,
                                   const std::vector<double>& weights = {}) {
  std::vector<double> bins(Index{x_bins.count} * y_bins.count);
  for (std::size_t i = 0; i < x.size(); ++i) {
    const int column = reference_bin(x[i], x_bins.range.low, x_bins.range.high, x_bins.count);
    const int row = reference_bin(y[i], y_bins.range.low, y_bins.range.high, y_bins.count);
    const double weight = weights.empty() ? 1 : weights[i];
    if (column >= 0 && row >= 0 && !std::isnan(weight)) bins[row * x_bins.count + column] += weight;
  }
  return bins;
}

/// Equal in every place, with missing equal to missing.
testing::AssertionResult same_values(const std::vector<double>& actual,
                                     const std::vector<double>& expected, double tolerance = 0);

}  // namespace sounder::test
