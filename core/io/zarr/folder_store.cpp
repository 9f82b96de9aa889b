#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/io/metadata.h"
#include "core/io/raw/input_file.h"
#include "core/io/zarr/store.h"

namespace sounder::zarr {
namespace {

namespace fs = std::filesystem;

class FileItem final : public Store::Item {
 public:
  explicit FileItem(const std::string& path) : file_(path) {}

  Index size() const override { return static_cast<Index>(file_.size()); }
  void read(Range bytes, void* out) const override { file_.read(bytes.begin, out, bytes.count); }

 private:
  io::InputFile file_;
};

class FolderStore final : public Store {
 public:
  FolderStore(std::string path, const fs::path& marker)
      : path_(std::move(path)),
        root_((fs::canonical(path_) / "").string()),
        marker_(io::InputFile(marker).known()) {}

  const std::string& path() const override { return path_; }

  std::unique_ptr<const Item> find(const std::string& key) const override {
    // Throws if the store was replaced or removed, since its chunks would otherwise look as if they
    // were never written.
    const io::InputFile unchanged(marker_);
    const std::optional<fs::path> real = resolved(key);
    return real ? std::make_unique<FileItem>(*real) : nullptr;
  }

  std::vector<std::string> folders(const std::string& prefix) const override {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(resolved(prefix).value_or(""), error);
         !error && entry != fs::directory_iterator(); entry.increment(error)) {
      std::error_code broken;
      if (entry->is_directory(broken)) names.push_back(entry->path().filename());
    }
    if (error) io::refuse(path_, fmt::format("{}: {}", prefix, error.message()));
    std::ranges::sort(names);
    return names;
  }

 private:
  std::optional<fs::path> resolved(const std::string& key) const {
    std::error_code error;
    fs::path real = fs::canonical(root_ + key, error);
    std::error_code ignored;
    if (error == std::errc::no_such_file_or_directory && !fs::is_symlink(root_ + key, ignored))
      return std::nullopt;
    if (error) io::refuse(path_, fmt::format("{}: {}", key, error.message()));
    if (!(real / "").string().starts_with(root_))
      io::refuse(path_, fmt::format("{} leads outside the store, and isn't followed", key));
    return real;
  }

  std::string path_;
  /// Free of links, and with a slash at its end.
  std::string root_;
  io::KnownFile marker_;
};

}  // namespace

std::shared_ptr<const Store> folder_store(const std::string& path) {
  for (const std::string_view name : io::words(kTopNames)) {
    std::error_code ignored;
    if (!fs::is_regular_file(fs::path(path) / name, ignored)) continue;
    auto store = std::make_shared<FolderStore>(path, fs::path(path) / name);
    return fs::exists(fs::path(path) / kLentMark, ignored) ? lent_store(std::move(store)) : store;
  }
  return nullptr;
}

}  // namespace sounder::zarr
