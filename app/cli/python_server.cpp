#include "app/cli/python_server.h"

#include <QByteArray>

#include <csignal>
#include <deque>
#include <filesystem>

#include "app/cli/call.h"
#include "app/cluster/process.h"
#include "app/python/python_link.h"
#include "core/base/part_files.h"

namespace sounder::cli {
namespace {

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

int serve_python(const std::string& sockets, const std::vector<Subcommand>& subcommands,
                 const std::function<void(const std::vector<std::string>&, CallCache&)>& run) {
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
  CallCache cache;
  for (PythonLink::Json request = next(); !request.is_null(); request = next()) {
    PythonLink::Json answer{{"id", request.value("id", 0)}};
    std::exception_ptr error;
    try {
      if (request.contains("words")) {
        std::filesystem::current_path(unescaped(request.at("folder")));
        std::vector<std::string> words;
        for (const auto& word : request.at("words")) words.push_back(unescaped(word));
        reset_interrupts();
        run(words, cache);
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
