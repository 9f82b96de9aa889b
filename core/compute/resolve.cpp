#include "core/compute/resolve.h"

namespace sounder {
namespace {

double pick(const Moments& moments, Statistic statistic) {
  switch (statistic) {
    case Statistic::min: return moments.min();
    case Statistic::max: return moments.max();
    case Statistic::sum: return moments.sum();
    case Statistic::mean: return moments.mean();
    case Statistic::deviation: return moments.deviation();
    default: return static_cast<double>(moments.count);
  }
}

}  // namespace

Task<Expr> resolve(Session& session, Expr expr, Scope scope, Expr filter) {
  while (const Expr inner = innermost_reduction(expr)) {
    const Expr& operand = inner->operands[0];
    const auto pending = session.ask(Request::moments(cells_of({operand}, scope, filter), operand));
    const Result result = co_await pending;
    expr = replace_reduction(expr, inner, pick(result.moments, inner->statistic));
  }
  co_return expr;
}

Task<std::vector<double>> fetch_values(Session& session, Cells cells, Expr expr) {
  if (cell_count(cells.box) == 0) co_return std::vector<double>();
  const Request request = Request::values(cells, expr);
  const auto pending = session.ask(request);
  const Result result = co_await pending;
  const Buffer& buffer = *result.buffer;
  co_return *session.memo<std::vector<double>>(
      Digest::of("on host", buffer.id()), buffer.size() * sizeof(double), [&] {
        return with_type(expr->precision, [&]<class T>(T) {
          const std::vector<T> values = buffer.to_vector<T>();
          return std::vector<double>(values.begin(), values.end());
        });
      });
}

}  // namespace sounder
