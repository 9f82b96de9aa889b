#pragma once

#include <gmock/gmock.h>

#include "core/compute/engine.h"
#include "core/lang/parser.h"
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

/// Equal in every place, with missing equal to missing.
testing::AssertionResult same_values(const std::vector<double>& actual,
                                     const std::vector<double>& expected, double tolerance = 0);

}  // namespace sounder::test
