#include <fmt/core.h>
#include <zip.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "core/io/encoding.h"
#include "core/io/raw/input_file.h"
#include "core/io/zarr/store.h"

namespace sounder::zarr {
namespace {

class ZipStore final : public Store {
 public:
  explicit ZipStore(const std::string& path) : file_(io::InputFile(path).known()) {
    int error = 0;
    archive_.reset(zip_open(file_.location.c_str(), ZIP_RDONLY, &error));
    if (!archive_) io::refuse(path, "this zip archive is cut short or damaged");
    std::optional<std::string> top;
    for (zip_int64_t n = 0; n < zip_get_num_entries(archive_.get(), 0); ++n) {
      zip_stat_t entry;
      if (zip_stat_index(archive_.get(), n, 0, &entry) != 0 || entry.size > INT64_MAX) continue;
      const std::string name = entry.name;
      // zarr-python adds an item again to change it, so the last counts.
      entries_[name] = {entry.index, static_cast<Index>(entry.size),
                        entry.comp_method == ZIP_CM_STORE};
      const std::size_t base = name.rfind('/') + 1;
      if (io::is_one_of(name.substr(base), kTopNames) && (!top || base < top->size()))
        top = name.substr(0, base);
    }
    is_store_ = top.has_value();
    top_ = top.value_or("");
  }

  bool is_store() const { return is_store_; }
  const std::string& path() const override { return file_.path; }

  std::unique_ptr<const Item> find(const std::string& key) const override {
    const auto entry = entries_.find(top_ + key);
    return entry == entries_.end() ? nullptr : std::make_unique<Member>(*this, *entry);
  }

  std::vector<std::string> folders(const std::string& prefix) const override {
    const std::string start = top_ + prefix;
    std::vector<std::string> names;
    for (auto entry = entries_.lower_bound(start);
         entry != entries_.end() && entry->first.starts_with(start); ++entry) {
      const std::size_t slash = entry->first.find('/', start.size());
      if (slash == std::string::npos) continue;
      const std::string name = entry->first.substr(start.size(), slash - start.size());
      if (names.empty() || names.back() != name) names.push_back(name);
    }
    std::ranges::sort(names);
    return names;
  }

 private:
  struct Entry {
    zip_uint64_t index;
    Index size;
    bool is_plain;
  };
  using Named = std::pair<const std::string, Entry>;

  struct Member final : Item {
    Member(const ZipStore& owner, const Named& own) : store(owner), named(own) {}

    Index size() const override { return named.second.size; }
    void read(Range bytes, void* out) const override { store.read(named, bytes, out); }

    const ZipStore& store;
    const Named& named;
  };

  void read(const Named& named, Range bytes, void* out) const {
    const io::InputFile unchanged(file_);
    const auto& [name, entry] = named;
    const std::scoped_lock lock(mutex_);
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> item(
        zip_fopen_index(archive_.get(), entry.index, 0), zip_fclose);
    if (!item) io::refuse(path(), fmt::format("{}: {}", name, zip_strerror(archive_.get())));
    const auto take = [&](void* to, Index count) {
      return zip_fread(item.get(), to, count) == count;
    };
    bool is_sound =
        !entry.is_plain || bytes.begin == 0 || zip_fseek(item.get(), bytes.begin, SEEK_SET) == 0;
    std::array<char, 1 << 14> passed;
    for (Index left = entry.is_plain ? 0 : bytes.begin; is_sound && left > 0;
         left -= std::ssize(passed))
      is_sound = take(passed.data(), std::min(left, std::ssize(passed)));
    // Reading beyond the end of a whole item has its checksum verified.
    if (!is_sound || !take(out, bytes.count) ||
        (bytes.count == entry.size && zip_fread(item.get(), passed.data(), 1) != 0))
      io::refuse(path(), fmt::format("{} is damaged", name));
  }

  io::KnownFile file_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_{nullptr, zip_discard};
  mutable std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  /// The folder in the archive that holds the store.
  std::string top_;
  bool is_store_ = false;
};

}  // namespace

std::shared_ptr<const Store> zip_store(const std::string& path) {
  auto store = std::make_shared<const ZipStore>(path);
  return store->is_store() ? store : nullptr;
}

}  // namespace sounder::zarr
