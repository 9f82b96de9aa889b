#include "app/cli/call_cache.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <filesystem>

#include "core/io/reader.h"

namespace sounder::cli {
namespace {

constexpr std::size_t kMostKeptInputs = 16;

/// A text that changes when a file changes, or anything within a folder.
std::string stamp_of(const std::string& path) {
  std::size_t sum = 0;
  const auto add = [&](const std::string& file) {
    struct stat own {};
    if (stat(file.c_str(), &own) != 0) return;
    sum +=
        std::hash<std::string>()(fmt::format("{} {} {} {} {}", own.st_dev, own.st_ino, own.st_size,
                                             own.st_ctim.tv_sec, own.st_ctim.tv_nsec));
  };
  add(path);
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(
           path, std::filesystem::directory_options::skip_permission_denied, no_folder))
    add(entry.path());
  return std::to_string(sum);
}

}  // namespace

void CallCache::notice(const std::vector<std::string>& paths) {
  bool has_changed = false;
  for (const std::string& path : paths) {
    std::string stamp;
    for (const std::string& file : io::files_read(path)) stamp += stamp_of(file);
    std::string& known = stamps_.try_emplace(path, stamp).first->second;
    has_changed = std::exchange(known, stamp) != stamp || has_changed;
  }
  if (!has_changed) return;
  engines_ = {};
  opened_.clear();
}

std::vector<Input> CallCache::inputs(const std::vector<Input>& wanted,
                                     const std::function<std::vector<Input>()>& open) {
  const auto known = std::ranges::find_if(opened_, [&](auto& own) { return own.first == wanted; });
  if (known == opened_.end()) {
    opened_.emplace_front(wanted, open());
  } else {
    opened_.splice(opened_.begin(), opened_, known);
  }
  if (opened_.size() > kMostKeptInputs) opened_.pop_back();
  return opened_.front().second;
}

Engine& CallCache::engine(const Hardware& hardware, FileLocation files) {
  KeptEngine& kept = engines_.at(hardware.backend == "cpu" ? 0 : 1);
  if (!kept.engine || kept.hardware != hardware || kept.files != files) {
    kept.engine.reset();
    kept = {hardware, files, std::make_unique<Engine>(engine_options(hardware, files))};
  }
  return *kept.engine;
}

}  // namespace sounder::cli
