#include "core/io/zarr/nodes.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/raw/input_file.h"

namespace sounder::zarr {
namespace {

constexpr Index kLargestMetadata = 64'000'000;
constexpr std::size_t kMostNodes = 100'000;
constexpr Index kDeepestGroup = 32;

class NodeReader {
 public:
  explicit NodeReader(const Store& store) : store_(store) {}

  std::vector<Node> read() {
    walk("");
    if (std::ranges::none_of(nodes_, [](const Node& own) { return own.array.has_value(); }))
      take_consolidated();
    return std::move(nodes_);
  }

 private:
  template <class Parse>
  auto naming(const std::string& key, Parse parse) const {
    try {
      return parse();
    } catch (const DataError& error) {
      io::refuse(store_.path(), fmt::format("{}: {}", key, error.what()));
    }
  }

  /// Null if it is absent.
  Json document(const std::string& key) const {
    const auto item = store_.find(key);
    if (!item) return nullptr;
    if (item->size() > kLargestMetadata)
      io::refuse(store_.path(), key + " exceeds the limit of 64 MB");
    std::string text(item->size(), '\0');
    item->read({0, item->size()}, text.data());
    return naming(key, [&] { return parse_json(text); });
  }

  /// `metadata` describe an array if they have a shape.
  void add(const std::string& prefix, const char* file, const Json& metadata,
           const Json& attributes) {
    if (nodes_.size() == kMostNodes || std::ranges::count(prefix, '/') > kDeepestGroup)
      io::refuse(store_.path(), "it is beyond the limits of 100,000 arrays and groups 32 deep");
    const std::vector<std::string_view> parts = split(prefix, '/');
    if (prefix.starts_with('/') || std::ranges::count(parts, "..") > 0)
      io::refuse(store_.path(),
                 fmt::format("{} leads outside the store, and isn't followed", prefix));
    Node node{prefix, attributes.is_object() ? attributes : Json::object(), std::nullopt};
    if (metadata.contains("shape") || file == std::string_view(".zarray"))
      node.array = naming(prefix + file, [&] { return parse_array(metadata, attributes); });
    nodes_.push_back(std::move(node));
  }

  static Json part_of(const Json& object, const std::string& key) {
    return object.is_object() && object.contains(key) ? object[key] : Json();
  }

  void walk(const std::string& prefix) {
    if (const Json own = document(prefix + "zarr.json"); !own.is_null()) {
      add(prefix, "zarr.json", own, part_of(own, "attributes"));
    } else if (const Json array = document(prefix + ".zarray"); !array.is_null()) {
      add(prefix, ".zarray", array, document(prefix + ".zattrs"));
    } else if (prefix.empty() || store_.find(prefix + ".zgroup")) {
      add(prefix, ".zgroup", Json::object(), document(prefix + ".zattrs"));
    } else {
      return;
    }
    if (nodes_.back().array) return;
    for (const std::string& name : store_.folders(prefix)) walk(prefix + name + "/");
  }

  void take_consolidated() {
    const Json inside =
        part_of(part_of(document("zarr.json"), "consolidated_metadata"), "metadata");
    for (const auto& entry : inside.items())
      add(entry.key() + "/", "zarr.json", entry.value(), part_of(entry.value(), "attributes"));
    const Json beside = part_of(document(".zmetadata"), "metadata");
    if (beside.contains(".zattrs") && beside[".zattrs"].is_object())
      nodes_[0].attributes = beside[".zattrs"];
    for (const auto& entry : beside.items()) {
      if (!entry.key().ends_with("/.zarray")) continue;
      const std::string prefix = entry.key().substr(0, entry.key().rfind('/') + 1);
      add(prefix, ".zarray", entry.value(), part_of(beside, prefix + ".zattrs"));
    }
  }

  const Store& store_;
  std::vector<Node> nodes_;
};

}  // namespace

std::vector<Node> read_nodes(const Store& store) { return NodeReader(store).read(); }

}  // namespace sounder::zarr
