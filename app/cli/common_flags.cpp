#include "app/cli/common_flags.h"

#include <algorithm>
#include <filesystem>

#include "app/cli/inputs.h"
#include "app/cli/values.h"
#include "core/base/error.h"
#include "core/base/text.h"

namespace sounder::cli {
namespace {

constexpr auto kRepeatable = Option::Use::repeatable;

std::vector<int> parse_devices(const std::string& text) {
  constexpr int kMostSlots = 64;
  std::vector<int> devices;
  for (const std::string_view number : split(text, ',')) {
    devices.push_back(parse_count("--devices", std::string(number), 0, kMostSlots - 1));
  }
  if (devices.size() > kMostSlots) throw UsageError("--devices may name up to 64 GPUs");
  return devices;
}

}  // namespace

std::vector<Option> data_flags() {
  std::vector<Option> options{
      {"--at", "DIM=I[:J]", "Keep these indices of a dimension, from 0, both ends included",
       kRepeatable},
      {"--sel", "DIM=V[:W]", "Keep the nearest coordinate or date, or those within", kRepeatable},
      {"--where", "EXPR", "Keep cells where the expression holds", kRepeatable},
      {"--lasso", "'X,Y=x1,y1 x2,y2 ...'", "Keep cells whose X and Y lie inside the polygon",
       kRepeatable},
      {"--region", "FILE", "Keep cells whose centres lie in this file's polygons"},
      {"--region-where", "ATTRIBUTE=VALUE", "Just the polygons that have this value", kRepeatable}};
  for (const Option& option : reading_flags()) options.push_back(option);
  options.insert(
      options.end(),
      {{"--program", "P.scout", "Run this program first, and offer what it publishes"},
       {"--set", "NAME=VALUE", "The value of one of the program's params", kRepeatable},
       {"--do", "COMMAND", "Do this as the window would, such as 'select(TEMP > 25)'", kRepeatable},
       {"--compress", "", "Deflate the NetCDF, Zarr or GeoTIFF output"},
       {"--json", "", "Print one JSON object instead of a table"}});
  return options;
}

std::vector<Option> engine_flags() {
  return {{"--backend", "auto|cpu|cuda", "What to compute on; auto takes a GPU for long work"},
          {"--memory-limit", "SIZE", "The most host memory for data, such as 256M or 8G"},
          {"--devices", "0,1,...", "Deal the work out to these GPUs; one may be named twice"},
          {"--launcher", "COMMAND", "The files lie on a cluster, where this command starts ranks"}};
}

Hardware chosen_hardware(const Arguments& arguments) {
  Hardware hardware{arguments.get("--backend", "auto")};
  parse_choice("--backend", hardware.backend, {"auto", "cpu", "cuda"});
  if (arguments.has("--memory-limit")) {
    hardware.memory_limit = parse_size("--memory-limit", arguments.get("--memory-limit"));
  }
  if (arguments.has("--devices")) hardware.devices = parse_devices(arguments.get("--devices"));
  if (arguments.has("--launcher") && trim(arguments.get("--launcher")).empty()) {
    throw UsageError("--launcher names no command");
  }
  if (arguments.has("--launcher") && arguments.files.empty()) {
    throw UsageError("--launcher needs the names of files on the cluster");
  }
  return hardware;
}

FileLocation place_of_files(const Arguments& arguments) {
  return arguments.has("--launcher") ? FileLocation::anywhere : FileLocation::here;
}

Engine::Options chosen_engine(const Arguments& arguments, FileLocation files) {
  return engine_options(chosen_hardware(arguments), files);
}

Engine::Options window_engine(const Arguments& arguments) {
  // For a file as large as this, the GPU starts while the window opens.
  constexpr std::uintmax_t kLargeFileBytes = 256 << 20;
  const auto is_large = [](const std::string& path) {
    std::error_code unknown;
    return std::filesystem::file_size(path, unknown) >= kLargeFileBytes && !unknown;
  };
  const Hardware hardware = chosen_hardware(arguments);
  Engine::Options options = engine_options(hardware);
  options.on_demand = hardware.is_automatic() && std::ranges::none_of(arguments.files, is_large);
  return options;
}

}  // namespace sounder::cli
