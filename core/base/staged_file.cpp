#include "core/base/staged_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <list>
#include <mutex>
#include <set>
#include <utility>

#include "core/base/error.h"
#include "core/base/file_io.h"
#include "core/base/part_files.h"

namespace sounder {

struct StagedFile::Parts {
  Parts(std::string own_name, std::string own_target, std::vector<std::string> own_stale)
      : name(std::move(own_name)),
        target(std::move(own_target)),
        stale(std::move(own_stale)),
        file(target) {}

  /// `name` is the path as the user gave it, and `target` is that path with every link followed.
  std::string name;
  std::string target;
  std::vector<std::string> stale;
  PartFile file;
  bool is_folder = false;
};

struct OutputBatch::State {
  std::function<bool(const std::string&)> is_input;
  std::set<std::string> targets;
  std::vector<std::shared_ptr<StagedFile::Parts>> complete;
};

namespace {

std::mutex batch_mutex;
OutputBatch::State* current_batch = nullptr;

[[noreturn]] void refuse_writing(const std::string& name, std::string_view cause) {
  throw DataError(fmt::format("{}: can't be written: {}", name, cause));
}

[[noreturn]] void refuse_writing(const std::string& name, int error) {
  refuse_writing(name, std::generic_category().message(error));
}

/// Opens a file, does `action`, which says whether it succeeded, and closes it. Gives 0 or errno.
template <class Action>
int with_descriptor(const std::string& path, int flags, Action action) {
  const int file = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (file < 0) return errno;
  const int error = action(file) ? 0 : errno;
  return close(file) != 0 && error == 0 ? errno : error;
}

int flush_to_disk(const std::string& path) {
  return with_descriptor(path, O_RDONLY, [](int file) { return fsync(file) == 0; });
}

void claim_in_batch(const StagedFile::Parts& parts) {
  const std::scoped_lock lock(batch_mutex);
  if (current_batch == nullptr) return;
  std::vector<std::string> affected = parts.stale;
  affected.push_back(parts.target);
  for (const std::string& file : affected) {
    if (access(file.c_str(), F_OK) == 0 && current_batch->is_input(file))
      throw UsageError(parts.name + " would replace an input");
  }
  if (!current_batch->targets.insert(parts.target).second)
    throw UsageError(fmt::format("two outputs would be the same file, {}", parts.name));
}

void rename_all(const std::vector<std::shared_ptr<StagedFile::Parts>>& files) {
  const SignalDelay delay;
  // Each replaced file is kept under a temporary name until all renames have succeeded, so that a
  // failure can be undone.
  std::list<PartFile> replaced;
  for (const auto& parts : files) {
    const char* target = parts->target.c_str();
    const char* aside = replaced.emplace_back(parts->target).path().c_str();
    // A folder can't be renamed onto one that holds anything.
    const bool is_kept = (parts == files.back() && !parts->is_folder) || link(target, aside) == 0 ||
                         rename(target, aside) == 0 || errno == ENOENT;
    if (is_kept && rename(parts->file.path().c_str(), target) == 0) continue;
    const int error = errno;
    auto undone = files.begin();
    for (const PartFile& old : replaced) {
      const char* own = (*undone)->target.c_str();
      if ((*undone)->is_folder && *undone != parts) rename(own, (*undone)->file.path().c_str());
      if (rename(old.path().c_str(), own) != 0 && errno == ENOENT && *undone != parts) unlink(own);
      ++undone;
    }
    refuse_writing(parts->name, error);
  }
  std::set<std::string> names;
  for (const auto& parts : files) names.insert(parts->name);
  std::set<std::string> folders;
  for (const auto& parts : files) {
    for (const std::string& stale : parts->stale) {
      if (!names.contains(stale)) unlink(stale.c_str());
    }
    folders.insert(std::filesystem::path(parts->target).parent_path());
  }
  // Flushes the folders, so that the new names survive a power cut. Errors are ignored, since not
  // every file system can do it.
  for (const std::string& folder : folders) flush_to_disk(folder);
}

}  // namespace

StagedFile::StagedFile(const std::string& target, std::vector<std::string> stale, Kind kind) {
  if (target.empty()) throw UsageError("an output's name is empty");
  std::error_code unresolved;
  std::string real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(target), unresolved);
  const bool is_folder = kind == Kind::folder;
  if (is_folder && real.ends_with('/')) real.pop_back();
  if (unresolved) refuse_writing(target, unresolved.value());
  struct stat existing {};
  const bool exists = stat(real.c_str(), &existing) == 0;
  if (exists && !(is_folder ? S_ISDIR(existing.st_mode) : S_ISREG(existing.st_mode)))
    refuse_writing(target, is_folder ? "it is not a folder" : "it is not an ordinary file");
  parts_ = std::make_shared<Parts>(target, real, std::move(stale));
  parts_->is_folder = is_folder;
  claim_in_batch(*parts_);
  // Write protection is checked here, since a rename would ignore it. The mode is tested too, since
  // access() allows root everything.
  if (exists &&
      ((existing.st_mode & 0222) == 0 || (access(real.c_str(), W_OK) != 0 && errno == EACCES))) {
    refuse_writing(target, "it is write-protected");
  }
  if (is_folder) {
    if (mkdir(path().c_str(), exists ? (existing.st_mode & 0777) | S_IRWXU : 0777) != 0)
      refuse_writing(target, errno);
    return;
  }
  const int error = with_descriptor(path(), O_WRONLY | O_CREAT | O_EXCL, [&](int file) {
    if (exists) fchmod(file, (existing.st_mode & 0777) | S_IWUSR);
    return true;
  });
  if (error != 0) refuse_writing(target, error);
}

const std::string& StagedFile::path() const { return parts_->file.path(); }

void StagedFile::write(std::string_view bytes) const {
  const int error = with_descriptor(path(), O_WRONLY | O_TRUNC, [&](int file) {
    return write_fully(file, 0, bytes.data(), bytes.size());
  });
  if (error != 0) refuse_writing(parts_->name, error);
}

void StagedFile::commit_all(const std::vector<StagedFile*>& files) {
  std::vector<std::shared_ptr<Parts>> complete;
  for (const StagedFile* file : files) {
    complete.push_back(file->parts_);
    // The Python package puts this file in folders whose results it reads and removes at once, so
    // those need no flush.
    const auto mark = std::filesystem::path(file->path()).replace_filename(".sounder-passing");
    if (access(mark.c_str(), F_OK) == 0) continue;
    // One flush for all of a folder's files.
    const int error =
        file->parts_->is_folder
            ? with_descriptor(file->path(), O_RDONLY, [](int own) { return syncfs(own) == 0; })
            : flush_to_disk(file->path());
    if (error != 0) refuse_writing(file->parts_->name, error);
  }
  std::unique_lock lock(batch_mutex);
  if (current_batch != nullptr) {
    current_batch->complete.insert(current_batch->complete.end(), complete.begin(), complete.end());
    return;
  }
  lock.unlock();
  rename_all(complete);
}

void replace_file(const std::string& path, std::string_view bytes) {
  StagedFile file(path);
  file.write(bytes);
  file.commit();
}

OutputBatch::OutputBatch(std::function<bool(const std::string&)> is_input)
    : state_(std::make_unique<State>(State{std::move(is_input)})) {
  const std::scoped_lock lock(batch_mutex);
  current_batch = state_.get();
}

OutputBatch::~OutputBatch() {
  const std::scoped_lock lock(batch_mutex);
  if (current_batch == state_.get()) current_batch = nullptr;
}

void OutputBatch::commit() {
  const std::scoped_lock lock(batch_mutex);
  rename_all(std::exchange(state_->complete, {}));
}

}  // namespace sounder
