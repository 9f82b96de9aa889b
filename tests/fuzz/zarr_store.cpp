#include <cstring>

#include "core/base/text.h"
#include "core/io/zarr/array_chunks.h"
#include "core/io/zarr/nodes.h"
#include "tests/fuzz/fuzz.h"

namespace sounder {
namespace {

class Bytes final : public zarr::Store::Item {
 public:
  explicit Bytes(std::string_view bytes) : bytes_(bytes) {}
  Index size() const override { return std::ssize(bytes_); }
  void read(Range part, void* out) const override {
    fuzz::require(part.begin >= 0 && part.count >= 0 && part.end() <= size());
    if (part.count > 0) std::memcpy(out, bytes_.data() + part.begin, part.count);
  }

 private:
  std::string_view bytes_;
};

/// The input's first line names an item, and its second is that item. The rest is every chunk.
class TextStore final : public zarr::Store {
 public:
  explicit TextStore(std::string_view bytes) {
    for (std::string_view& line : lines_) {
      line = bytes.substr(0, bytes.find('\n'));
      bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
    }
    chunk_ = bytes;
  }
  const std::string& path() const override { return path_; }
  std::unique_ptr<const Item> find(const std::string& key) const override {
    if (key == lines_[0]) return std::make_unique<Bytes>(lines_[1]);
    return key.ends_with('0') ? std::make_unique<Bytes>(chunk_) : nullptr;
  }
  std::vector<std::string> folders(const std::string&) const override { return {}; }

 private:
  std::string path_ = "input";
  std::array<std::string_view, 2> lines_;
  std::string_view chunk_;
};

}  // namespace

void fuzz::try_input(std::string_view bytes) {
  const auto store = std::make_shared<TextStore>(bytes);
  for (const zarr::Node& node : zarr::read_nodes(*store)) {
    if (!node.array || !node.array->problem.empty() || node.array->kind > zarr::Array::Kind::half)
      continue;
    zarr::ArrayChunks chunks(store, node.prefix, "v", *node.array, node.array->fill.value_or(0));
    // The fuzzer's limit on memory is below the reader's on chunks.
    const Index size = chunks.layout().bytes();
    if (size > 1 << 20) continue;
    Box first;
    for (const Index length : node.array->lengths) first.push_back({0, length});
    require(chunks.find({&first, 1}).at(0)().size() == size);
  }
}

}  // namespace sounder
