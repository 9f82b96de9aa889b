#include "app/cli/resident.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <QByteArray>

#include <csignal>
#include <deque>
#include <filesystem>

#include "app/cli/call.h"
#include "app/cluster/process.h"
#include "app/python/python_link.h"
#include "core/base/part_files.h"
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

/// For each subcommand and option: "flag", "repeats" or "value".
PythonLink::Json option_uses(const std::vector<Subcommand>& subcommands) {
  PythonLink::Json uses;
  for (const Subcommand& own : subcommands) {
    for (const auto& options :
         {own.options, engine_flags(), own.takes_data ? data_flags() : std::vector<Option>()}) {
      for (const Option& option : options) {
        const bool is_single =
            option.use == Option::Use::optional || option.use == Option::Use::required;
        uses[own.name][option.name] = option.value.empty() ? "flag"
                                      : is_single          ? "value"
                                                           : "repeats";
      }
    }
  }
  return uses;
}

/// Names of files need not be UTF-8, so Python escapes their bytes as in a URL.
std::string unescaped(const std::string& word) {
  return QByteArray::fromPercentEncoding(QByteArray::fromStdString(word)).toStdString();
}

}  // namespace

void Resident::notice(const std::vector<std::string>& paths) {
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

std::vector<Input> Resident::inputs(const std::vector<Input>& wanted,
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

Engine& Resident::engine(const Hardware& hardware, FileLocation files) {
  KeptEngine& kept = engines_.at(hardware.backend == "cpu" ? 0 : 1);
  if (!kept.engine || kept.hardware != hardware || kept.files != files) {
    kept.engine.reset();
    kept = {hardware, files, std::make_unique<Engine>(engine_options(hardware, files))};
  }
  return *kept.engine;
}

int serve_python(const std::string& sockets, const std::vector<Subcommand>& subcommands,
                 const std::function<void(const std::vector<std::string>&, Resident&)>& run) {
  // Python may want to write a file again that is still open here.
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
  std::mutex mutex;
  std::condition_variable arrived;
  std::deque<PythonLink::Json> requests;
  const PythonLink link(sockets, [&](PythonLink::Json request) {
    if (request.is_null()) end_by_signal(SIGTERM);
    const std::scoped_lock lock(mutex);
    requests.push_back(std::move(request));
    arrived.notify_one();
  });
  const auto next = [&] {
    std::unique_lock lock(mutex);
    arrived.wait(lock, [&] { return !requests.empty(); });
    PythonLink::Json first = std::move(requests.front());
    requests.pop_front();
    return first;
  };
  Resident resident;
  for (PythonLink::Json request = next(); !request.is_null(); request = next()) {
    PythonLink::Json answer{{"id", request.value("id", 0)}};
    std::exception_ptr error;
    try {
      if (request.contains("words")) {
        std::filesystem::current_path(unescaped(request.at("folder")));
        std::vector<std::string> words;
        for (const auto& word : request.at("words")) words.push_back(unescaped(word));
        reset_interrupts();
        run(words, resident);
      } else {
        answer["options"] = option_uses(subcommands);
      }
    } catch (const std::exception&) {
      error = std::current_exception();
    }
    std::fflush(nullptr);
    answer["status"] = exit_status(error);
    answer["error"] = error ? describe(error) : "";
    link.answer(answer);
  }
  return 0;
}

}  // namespace sounder::cli
