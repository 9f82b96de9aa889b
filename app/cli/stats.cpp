#include "app/cli/call.h"

namespace sounder::cli {
namespace {

void run_stats(const Arguments& arguments) {
  Call call(arguments);
  const std::string variable = arguments.get("--var");
  const std::string weighting = arguments.get("--weight");
  Moments moments{};
  call.run(variable, [&](const Scene& scene) -> Task<bool> {
    const Expr value = co_await scene.field(variable);
    const Expr weight = co_await scene.weight(weighting, value);
    const auto pending =
        scene.session().ask(Request::moments(scene.cells({value, weight}), value, weight));
    moments = (co_await pending).moments;
    co_return true;
  });
  Json result{{"count", moments.count},
              {"min", moments.min()},
              {"max", moments.max()},
              {"mean", moments.mean()},
              {"std", moments.deviation()}};
  if (call.wants_json() || !weighting.empty()) result["weight"] = moments.weight;
  call.print(result);
}

}  // namespace

Subcommand stats_command() {
  return {"stats",
          "Count, range, mean and standard deviation of a field",
          {{"--var", "V", "A variable or an expression", Option::Use::required},
           {"--weight", "area|volume|EXPR", "Weigh each cell by this"}},
          run_stats};
}

}  // namespace sounder::cli
