#include "core/base/part_files.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <mutex>
#include <random>
#include <utility>
#include <vector>

namespace sounder {
namespace {

/// A signal handler can take no lock, so it walks a list whose entries are reused and never freed.
struct PartEntry {
  std::atomic<const char*> path;
  PartEntry* next;
};

std::atomic<PartEntry*> first_part_entry = nullptr;
std::mutex part_entries_mutex;
std::vector<std::atomic<const char*>*> unused_part_entries;

std::atomic<int> signal_delays = 0;
std::atomic<int> delayed_signal = 0;

/// Removes a file, or a folder with all that it holds. It follows no link, and a signal handler may
/// call it.
bool remove_at(int folder, const char* name) {
  if (unlinkat(folder, name, 0) == 0) return true;
  const int own = openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (own < 0) return false;
  alignas(dirent64) std::array<char, 2048> entries;
  // Goes through the folder repeatedly, since other threads may still be adding files to it.
  for (bool any = true; std::exchange(any, false); lseek(own, 0, SEEK_SET)) {
    // glibc has no function for this call before 2.30.
    for (ssize_t size = 0;
         (size = syscall(SYS_getdents64, own, entries.data(), entries.size())) > 0;) {
      for (ssize_t at = 0; at < size;) {
        const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + at);
        const std::string_view inner = entry->d_name;
        if (inner != "." && inner != "..") any = remove_at(own, entry->d_name) || any;
        at += entry->d_reclen;
      }
    }
  }
  close(own);
  return unlinkat(folder, name, AT_REMOVEDIR) == 0;
}

void remove_parts_and_raise(int signal) {
  for (PartEntry* entry = first_part_entry; entry != nullptr; entry = entry->next) {
    if (const char* path = entry->path.exchange(nullptr)) remove_at(AT_FDCWD, path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Installs the handlers that remove part files, except for signals that already have a handler or
/// are ignored, as under nohup.
void watch_signals() {
  const auto handle = [](int signal, void (*handler)(int)) {
    struct sigaction now {};
    if (sigaction(signal, nullptr, &now) == 0 && now.sa_handler == SIG_DFL)
      std::signal(signal, handler);
  };
  for (const int signal :
       {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU}) {
    handle(signal, end_by_signal);
  }
  for (const int crash : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL})
    handle(crash, remove_parts_and_raise);
  // A write beyond `ulimit -f` then fails like any other, with a message.
  handle(SIGXFSZ, SIG_IGN);
}

std::atomic<const char*>* list_part(const char* path) {
  const std::scoped_lock lock(part_entries_mutex);
  if (first_part_entry == nullptr) watch_signals();
  if (unused_part_entries.empty()) {
    first_part_entry = new PartEntry{path, first_part_entry};
    return &first_part_entry.load()->path;
  }
  std::atomic<const char*>* entry = unused_part_entries.back();
  unused_part_entries.pop_back();
  *entry = path;
  return entry;
}

}  // namespace

PartFile::PartFile(const std::string& target)
    : path_(std::filesystem::absolute(target).replace_filename(
          fmt::format(".sounder-{:08x}{:08x}.part", std::random_device()(), getpid()))),
      listed_(list_part(path_.c_str())) {}

PartFile::~PartFile() {
  remove_at(AT_FDCWD, path_.c_str());
  // If a handler on another thread has taken the name, the program is about to end.
  while (listed_->exchange(nullptr) == nullptr) pause();
  const std::scoped_lock lock(part_entries_mutex);
  unused_part_entries.push_back(listed_);
}

SignalDelay::SignalDelay() { ++signal_delays; }

SignalDelay::~SignalDelay() {
  if (--signal_delays == 0 && delayed_signal != 0) remove_parts_and_raise(delayed_signal);
}

void end_by_signal(int signal) {
  delayed_signal = signal;
  if (signal_delays == 0) remove_parts_and_raise(signal);
}

}  // namespace sounder
