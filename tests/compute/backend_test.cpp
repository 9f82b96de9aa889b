#include "tests/compute/backend_test.h"

#include "core/compute/resolve.h"
#include "core/cpu/cpu_backend.h"
#include "gpu/gpu.h"

namespace sounder::test {

void BackendTest::SetUp() {
  try {
    backend_ = GetParam() == "cpu" ? make_cpu_backend() : gpu::make_cuda_backend();
  } catch (const NoDevice& absent) {
    GTEST_SKIP() << absent.what();
  }
  limit_memory(0);
}

void BackendTest::limit_memory(std::size_t bytes) {
  engine_.reset();
  engine_ = std::make_unique<Engine>(Engine::Options{[this] { return backend_; }, nullptr, bytes});
}

void BackendTest::sum_in(gpu::Summation summation) {
  engine_.reset();
  if (GetParam() == "cuda") backend_ = gpu::make_cuda_backend(0, summation);
  limit_memory(0);
}

std::vector<Result> BackendTest::compute_all(const std::vector<Request>& requests) {
  return engine_->run<std::vector<Result>>([&](Session& session) -> Task<std::vector<Result>> {
    std::vector<Session::Pending> pending;
    pending.reserve(requests.size());
    for (const Request& request : requests) pending.push_back(session.ask(request));
    std::vector<Result> results;
    results.reserve(requests.size());
    for (const Session::Pending& one : pending) results.push_back(co_await one);
    co_return results;
  });
}

std::vector<double> BackendTest::evaluate(const Expr& expr, const Expr& filter,
                                          const Scope& scope) {
  return engine_->run<std::vector<double>>([&](Session& session) -> Task<std::vector<double>> {
    const Domain domain{scope, scope, filter};
    const Expr resolved = co_await resolve(session, expr, domain);
    const Cells cells = cells_of({expr}, scope, filter);
    co_return co_await fetch_values(session, cells, resolved);
  });
}

testing::AssertionResult same_values(const std::vector<double>& actual,
                                     const std::vector<double>& expected, double tolerance) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " values, not " << expected.size();
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const bool same = std::isnan(expected[i]) ? std::isnan(actual[i])
                                              : std::abs(actual[i] - expected[i]) <=
                                                    tolerance * (1 + std::abs(expected[i]));
    if (!same) {
      return testing::AssertionFailure()
             << "cell " << i << " is " << actual[i] << ", not " << expected[i];
    }
  }
  return testing::AssertionSuccess();
}

INSTANTIATE_TEST_SUITE_P(On, BackendTest, testing::Values("cpu", "cuda"),
                         [](const auto& test) { return test.param; });

}  // namespace sounder::test
