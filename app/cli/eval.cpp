#include "app/cli/call.h"
#include "core/analysis/write_field.h"

namespace sounder::cli {
namespace {

void run_eval(const Arguments& arguments) {
  Call call(arguments);
  const std::string text = arguments.get("--expr");
  const std::string path = arguments.get("--out");
  Written written;
  call.run(text, [&](const Scene& scene) -> Task<bool> {
    written = co_await write_field(scene, text, "result", path, arguments.line);
    co_return true;
  });
  for (const std::string& notice : written.notices) print_notice(notice);
  if (call.wants_json()) call.print({{"count", written.count}});
}

}  // namespace

Subcommand eval_command() {
  return {"eval",
          "Write an expression as the variable result",
          {{"--expr", "EXPR", "A variable or an expression", Option::Use::required},
           {"--out", "R.nc", "NetCDF (.nc), ENVI (.img), GeoTIFF (.tif) or CSV (.csv)",
            Option::Use::required}},
          run_eval};
}

}  // namespace sounder::cli
