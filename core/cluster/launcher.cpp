#include "core/cluster/launcher.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <thread>
#include <utility>

#include "core/base/installation.h"
#include "core/base/text.h"
#include "core/io/encoding.h"

namespace sounder::cluster {
namespace {

[[noreturn]] void fail(int error) {
  throw DataError("the launcher can't be started: " + std::generic_category().message(error));
}

struct Pipe {
  Pipe() {
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(errno);
  }
  ~Pipe() {
    shut(0);
    shut(1);
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  void shut(int end) {
    if (ends.at(end) >= 0) close(std::exchange(ends.at(end), -1));
  }

  /// For reading, and for writing.
  std::array<int, 2> ends{};
};

pid_t spawn(const std::string& command, const std::array<int, 3>& streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int n = 0; n < 3; ++n) posix_spawn_file_actions_adddup2(&actions, streams.at(n), n);
  // Other descriptors are closed one by one, since glibc before 2.34 can't close a range.
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    if (const int open = std::stoi(entry.path().filename()); open > 2)
      posix_spawn_file_actions_addclose(&actions, open);
  }
  // A separate session lets one signal reach all the command's processes. It also leaves ssh
  // without a terminal, so ssh asks for a password in a dialog.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  // On this machine, "sounder" is found even if it isn't installed.
  std::array<std::string, 6> words{"sh", "-c",    R"(PATH=$PATH:$2; eval "set --; $1")",
                                   "sh", command, program_folder()};
  std::array<char*, words.size() + 1> argv{};
  for (std::size_t n = 0; n < words.size(); ++n) argv.at(n) = words.at(n).data();
  pid_t child = 0;
  const int error = posix_spawn(&child, "/bin/sh", &actions, &attributes, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) fail(error);
  return child;
}

}  // namespace

struct Launcher::Process {
  Pipe input;
  Pipe output;
  Pipe errors;
  LinkPtr link = std::make_shared<Link>();
  Pipes pipes{link, {output.ends[0], input.ends[1], errors.ends[0]}, Direction::to_cluster};
  std::mutex mutex;  // guards `id`, which another process may get once this one is reaped
  pid_t id = 0;
  int status = 0;

  void signal(int number) {
    const std::lock_guard lock(mutex);
    if (id != 0) kill(-id, number);
  }

  bool ends_within(std::chrono::seconds patience) {
    for (const auto until = Clock::now() + patience; Clock::now() < until;) {
      pipes.listen();
      const std::lock_guard lock(mutex);
      if (waitpid(id, &status, WNOHANG) == 0) continue;
      id = 0;
      return true;
    }
    return false;
  }

  void explain(const std::string& cause) const {
    const std::string words = last_output_lines(pipes.remarks(), 8);
    link->end(words.empty() ? cause : fmt::format("{}. It said: {}", cause, words));
  }

  void attend() {
    if (const std::optional<std::string> failure = pipes.carry()) explain(*failure);
    input.shut(1);
    if (ends_within(std::chrono::seconds(5))) {
      pipes.listen();
      return explain(WIFEXITED(status)
                         ? fmt::format("the launcher ended with status {}", WEXITSTATUS(status))
                         : fmt::format("the launcher was ended by signal {}", WTERMSIG(status)));
    }
    explain("the launcher closed its input or output");
    for (const int number : {SIGTERM, SIGKILL}) {
      signal(number);
      if (ends_within(std::chrono::seconds(5))) return;
    }
  }
};

Launcher::Launcher(const std::string& command) : process_(std::make_shared<Process>()) {
  Process& own = *process_;
  own.id = spawn(command, {own.input.ends[0], own.output.ends[1], own.errors.ends[1]});
  own.input.shut(0);
  own.output.shut(1);
  own.errors.shut(1);
  std::thread([process = process_] { process->attend(); }).detach();
}

Launcher::~Launcher() { link()->end("the connection was closed"); }

const LinkPtr& Launcher::link() const { return process_->link; }
const Pipes& Launcher::pipes() const { return process_->pipes; }
void Launcher::terminate() { process_->signal(SIGTERM); }

std::string serving_command(std::string_view launcher) {
  std::string command(trim(launcher));
  if (command.find("--serve") != std::string::npos) return command;
  const bool named = command.ends_with("sounder") || command.find("sounder --") != command.npos;
  return command + (named ? " --serve" : " sounder --serve");
}

std::string last_output_lines(std::string_view remarks, std::size_t lines) {
  std::vector<std::string_view> kept = split(remarks, '\n');
  std::erase_if(kept,
                [](std::string_view line) { return line.find_first_not_of('-') == line.npos; });
  const auto first = kept.end() - static_cast<std::ptrdiff_t>(std::min(lines, kept.size()));
  return io::to_utf8(fmt::format("{}", fmt::join(first, kept.end(), " ")));
}

}  // namespace sounder::cluster
