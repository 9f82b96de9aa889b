#include <fmt/core.h>

#include "app/cli/spectral.h"
#include "app/cli/values.h"
#include "core/spectral/subspace.h"

namespace sounder::cli {
namespace {

void run_components(const Arguments& arguments) {
  constexpr Index kUsualCount = 10;
  const auto transform = static_cast<spectral::Transform>(
      parse_choice("--method", arguments.get("--method", "pca"), {"pca", "mnf"}));
  const bool mnf = transform == spectral::Transform::mnf;
  SpectralState state;
  int& count = mnf ? state.mnf_components : state.principal_components;
  if (arguments.has("--count"))
    count = parse_count("--count", arguments.get("--count"), 1, 100'000);
  Call call(arguments);
  std::vector<double> variances;
  run_on_cube(call, arguments, [&](Session& session, spectral::Cube cube) -> Task<bool> {
    if (count == 0) count = static_cast<int>(std::min(kUsualCount, cube.bands().count));
    variances = (co_await spectral::components_of(session, cube, transform))->values;
    const std::vector<std::string> names{mnf ? "mnf" : "pc"};
    co_await write_maps(session, call.document(), cube, state, names, arguments.get("--out"),
                        arguments.line);
    co_return true;
  });
  double total = 0;
  for (const double variance : variances) total += variance;
  variances.resize(count);
  if (call.wants_json()) return call.print({{"variances", variances}, {"total", total}});
  for (int k = 0; k < count; ++k) {
    fmt::print("{:<3} variance {:<12.6g} {:6.2f}%\n", k + 1, variances[k],
               total > 0 ? 100 * variances[k] / total : 0);
  }
}

}  // namespace

Subcommand components_command() {
  return {"components",
          "Principal or minimum noise fraction components of a cube",
          {{"--out", "C.nc", "Gets pc or mnf", Option::Use::required},
           {"--method", "pca|mnf", "PCA by default"},
           {"--count", "N", "How many; 10 by default"},
           cube_option()},
          run_components};
}

}  // namespace sounder::cli
