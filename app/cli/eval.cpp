#include "app/cli/call.h"
#include "core/analysis/write_field.h"

namespace sounder::cli {
namespace {

void run(const Arguments& arguments) {
  Call call(arguments);
  const std::string text = arguments.get("--expr");
  const std::string path = arguments.get("--out");
  std::uint64_t count = 0;
  call.run(text, [&](const Scene& scene) -> Task<bool> {
    count = co_await write_field(scene, text, path, arguments.line);
    co_return true;
  });
  if (call.wants_json()) call.print({{"count", count}});
}

}  // namespace

Subcommand eval_command() {
  return {"eval",
          "Write an expression as the variable result",
          {{"--expr", "EXPR", "A variable or an expression", Option::Use::required},
           {"--out", "R.nc", "NetCDF (.nc), ENVI (.img), GeoTIFF (.tif) or CSV (.csv)", Option::Use::required}},
          run};
}

}  // namespace sounder::cli
