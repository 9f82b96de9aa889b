#include "app/cli/spectral.h"

namespace sounder::cli {
namespace {

void run_absorption(const Arguments& arguments) {
  const SpectralState state{.absorption = parse_wavelengths("--range", arguments.get("--range"))};
  const std::vector<std::string> names{"absorption_position", "absorption_depth"};
  Call call(arguments);
  run_on_cube(call, arguments, [&](Session& session, spectral::Cube cube) -> Task<bool> {
    co_await write_maps(session, call.document(), cube, state, names, arguments.get("--out"),
                        arguments.line);
    co_return true;
  });
  if (call.wants_json()) call.print(Json::object());
}

}  // namespace

Subcommand absorption_command() {
  return {
      "absorption",
      "Map the position and depth of a cube's deepest absorption",
      {{"--range", "LO,HI", "Where to look for it, in nm", Option::Use::required},
       {"--out", "A.nc", "Gets absorption_position and absorption_depth", Option::Use::required},
       cube_option()},
      run_absorption};
}

}  // namespace sounder::cli
