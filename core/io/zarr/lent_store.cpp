#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <mutex>

#include "core/base/file_io.h"
#include "core/io/raw/input_file.h"
#include "core/io/zarr/store.h"

namespace sounder::zarr {
namespace {

std::mutex lender_mutex;
int lender_socket = -1;

/// A file in memory, which has no name.
class LentItem final : public Store::Item {
 public:
  LentItem(int file, std::string path) : file_(file), path_(std::move(path)) {}
  ~LentItem() override { close(file_); }
  LentItem(const LentItem&) = delete;
  LentItem& operator=(const LentItem&) = delete;

  Index size() const override { return lseek(file_, 0, SEEK_END); }
  void read(Range bytes, void* out) const override {
    if (read_fully(file_, bytes.begin, out, bytes.count) != ReadResult::whole)
      io::refuse(path_, "a part of it can't be read");
  }

 private:
  int file_;
  std::string path_;
};

class LentStore final : public Store {
 public:
  explicit LentStore(std::shared_ptr<const Store> metadata) : metadata_(std::move(metadata)) {}

  const std::string& path() const override { return metadata_->path(); }
  std::vector<std::string> folders(const std::string& prefix) const override {
    return metadata_->folders(prefix);
  }
  std::unique_ptr<const Item> find(const std::string& key) const override {
    return key.find('/') == std::string::npos ? metadata_->find(key) : borrow(key);
  }

 private:
  /// Asks Python for a chunk. The reply carries either a file descriptor or an error message.
  std::unique_ptr<const Item> borrow(const std::string& key) const {
    const std::string wanted = (std::filesystem::path(path()).filename() / key).string();
    std::array<char, 4096> words{};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> files{};
    iovec text{words.data(), words.size() - 1};
    msghdr answer{.msg_iov = &text,
                  .msg_iovlen = 1,
                  .msg_control = files.data(),
                  .msg_controllen = files.size()};
    const std::scoped_lock lock(lender_mutex);
    if (send(lender_socket, wanted.data(), wanted.size(), MSG_NOSIGNAL) < 0 ||
        recvmsg(lender_socket, &answer, MSG_CMSG_CLOEXEC) <= 0)
      io::refuse(path(), "its values are those of a Python session, which is out of reach");
    const cmsghdr* given = CMSG_FIRSTHDR(&answer);
    if (given == nullptr) io::refuse(path(), fmt::format("{}: {}", key, words.data()));
    int file = -1;
    std::memcpy(&file, CMSG_DATA(given), sizeof file);
    return std::make_unique<LentItem>(file, path());
  }

  std::shared_ptr<const Store> metadata_;
};

}  // namespace

void borrow_from(int socket) {
  const std::scoped_lock lock(lender_mutex);
  lender_socket = socket;
}

std::shared_ptr<const Store> lent_store(std::shared_ptr<const Store> metadata) {
  return std::make_shared<LentStore>(std::move(metadata));
}

}  // namespace sounder::zarr
