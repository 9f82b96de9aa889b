#include <fmt/core.h>

#include "app/cli/spectral.h"
#include "app/cli/values.h"
#include "core/base/error.h"
#include "core/io/write.h"
#include "core/spectral/maps.h"

namespace sounder::cli {
namespace {

void run_unmix(const Arguments& arguments) {
  SpectralState state;
  state.constraint =
      parse_enum<spectral::Constraint>("--constraint", arguments.get("--constraint", "full"));
  const double scale = parse_numbers("--scale", arguments.get("--scale", "1"), {1})[0];
  std::vector<std::string> names{"abundance", "rmse", "dominant"};
  if (arguments.has("--angles")) names.emplace_back("angle");
  if (!is_cf_path(arguments.get("--out")))
    arguments.refuse({"--angles"}, "needs --out to be NetCDF or Zarr, which hold several maps");
  Call call(arguments);
  Moments residual{};
  run_on_cube(call, arguments, [&](Session& session, spectral::Cube cube) -> Task<bool> {
    state.endmembers = given_endmembers(arguments, cube);
    for (spectral::Endmember& own : state.endmembers) {
      for (double& value : own.values) value *= scale;
    }
    const std::optional<double> factor =
        co_await spectral::scale_mismatch(session, cube, state.endmembers);
    using spectral::kOtherUnits;
    const bool is_far = factor && (*factor > kOtherUnits || *factor < 1 / kOtherUnits);
    if (is_far && !arguments.has("--scale") && state.constraint == spectral::Constraint::full) {
      throw UsageError(
          fmt::format("the endmembers are on another scale than the cube, so their abundances "
                      "can't add up to 1; --scale {:.4g} would match them",
                      *factor));
    }
    if (factor) {
      print_notice(fmt::format(
          "Warning: the scale of the endmembers is far from the cube's. --scale {:.4g} would match "
          "them.",
          scale * *factor));
    }
    const Document document = co_await write_maps(session, call.document(), cube, state, names,
                                                  arguments.get("--out"), arguments.line);
    const Expr rmse = load(document.data->find("rmse"));
    const auto pending = session.ask(Request::moments(cells_of({rmse}, document.cuts), rmse));
    residual = (co_await pending).moments;
    co_return true;
  });
  Json result{{"count", residual.count}, {"rmse", residual.mean()}};
  for (const spectral::Endmember& own : state.endmembers) {
    if (call.wants_json()) result["endmembers"].push_back(own.name);
  }
  call.print(result);
}

}  // namespace

Subcommand unmix_command() {
  return {"unmix",
          "Map the abundances of endmembers in a cube",
          {{"--endmembers", "E.csv|E.sli", "Their spectra", Option::Use::required},
           {"--out", "A.nc", "Gets abundance, rmse and dominant", Option::Use::required},
           {"--constraint", "full|nonneg|none",
            "Abundances aren't negative and add up to 1 (default); aren't negative; or are free"},
           {"--scale", "F", "Multiply the endmembers by this"},
           {"--angles", "", "Write the spectral angle to each endmember too"},
           cube_option()},
          run_unmix};
}

}  // namespace sounder::cli
