#include "core/io/zarr/reader.h"

#include <fmt/core.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "core/base/text.h"
#include "core/io/cf/names.h"
#include "core/io/cf/reader.h"
#include "core/io/encoding.h"
#include "core/io/raw/input_file.h"
#include "core/io/zarr/array_chunks.h"
#include "core/io/zarr/nodes.h"

namespace sounder::zarr {
namespace {

constexpr Index kMostTexts = 1 << 17;
constexpr std::size_t kMostNumbersKept = 256;

std::shared_ptr<const Store> store_at(const std::filesystem::path& path) {
  if (io::is_one_of(path.filename().string(), kTopNames))
    return folder_store(path.has_parent_path() ? path.parent_path() : ".");
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored) ? folder_store(path) : zip_store(path);
}

/// An attribute's value as text, in the form that the NetCDF reader gives.
std::string attribute_text(const Json& value) {
  if (value.is_string()) return std::string(trim(io::to_utf8(value.get<std::string>())));
  if (!value.is_array()) return value.is_null() ? "" : value.dump();
  std::string text;
  for (const Json& part : value) text += (text.empty() ? "" : ", ") + attribute_text(part);
  return text;
}

void set_number(cf::Variable& variable, const std::string& name, io::Exact value) {
  variable.attributes.push_back({name, fmt::format("{}", static_cast<double>(value))});
  variable.numbers[name] = {variable.type, {value}};
}

void add_attribute(cf::Variable& variable, const std::string& name, const Json& value) {
  if (const auto fill = name == "_FillValue" ? parse_fill(value, variable.type) : std::nullopt)
    return set_number(variable, name, *fill);
  variable.attributes.push_back({io::to_utf8(name), attribute_text(value)});
  cf::Numbers numbers{io::StoredType::i64};
  for (const Json& part : value.is_array() ? value : Json::array({value})) {
    const auto number = part.is_boolean() ? std::nullopt : parse_fill(part, io::StoredType::i64);
    if (!number || numbers.values.size() == kMostNumbersKept) return;
    if (!part.is_number_integer()) numbers.type = io::StoredType::f64;
    numbers.values.push_back(*number);
  }
  if (!numbers.values.empty()) variable.numbers[name] = std::move(numbers);
}

/// The texts of one chunk.
std::vector<std::string> texts_in(const io::ChunkBytes& chunk, const Array& array) {
  std::string_view bytes(reinterpret_cast<const char*>(chunk.data()), chunk.size());
  const auto take = [&](std::size_t count) {
    const std::string_view part = bytes.substr(0, count);
    bytes.remove_prefix(part.size());
    return part;
  };
  const auto take_length = [&] {
    std::uint32_t length = 0;
    take(4).copy(reinterpret_cast<char*>(&length), 4);
    return length;
  };
  if (array.kind == Array::Kind::utf8) take_length();  // of the list
  std::vector<std::string> texts;
  while (!bytes.empty() && std::ssize(texts) < kMostTexts) {
    std::string text(take(array.kind == Array::Kind::utf8 ? take_length() : array.value_size));
    if (array.kind == Array::Kind::utf32) {
      const icu::UnicodeString wide(text.data(), static_cast<std::int32_t>(text.size()),
                                    array.is_big_endian ? "UTF-32BE" : "UTF-32LE");
      text.clear();
      wide.toUTF8String(text);
    }
    texts.emplace_back(trim(io::to_utf8(text.substr(0, text.find('\0')))));
  }
  return texts;
}

class ZarrContainer final : public cf::Container {
 public:
  explicit ZarrContainer(std::shared_ptr<const Store> store)
      : store_(std::move(store)), nodes_(read_nodes(*store_)) {
    // The dimensions of a group serve those within it.
    std::ranges::stable_sort(nodes_, {},
                             [](const Node& own) { return std::ranges::count(own.prefix, '/'); });
    for (const Node& node : nodes_) {
      if (node.array) {
        add_variable(node, *node.array);
        continue;
      }
      for (const auto& entry : node.attributes.items())
        schema_.attributes.push_back(
            {io::to_utf8(node.prefix + entry.key()), attribute_text(entry.value())});
    }
    std::map<std::string, int> uses;
    for (const cf::Dimension& dimension : schema_.dimensions) ++uses[dimension.name];
    for (cf::Dimension& dimension : schema_.dimensions) {
      if (uses[dimension.name] > 1) dimension.name = dimension.path;
    }
  }

  const cf::Schema& schema() const override { return schema_; }
  const Array& array_of(const cf::Variable& variable) const {
    return nodes_[variable.id].array.value();
  }

  FieldPtr field(const cf::Variable& variable, FieldInfo info, io::Decoder decoder) const override {
    const Array& array = array_of(variable);
    // With no fill value, what was never written is missing if the type can say so.
    const io::Exact fill = array.fill.value_or(!decoder.sentinels.empty()   ? decoder.sentinels[0]
                                               : io::is_integer(array.type) ? 0
                                                                            : NAN);
    auto chunks = std::make_unique<ArrayChunks>(store_, nodes_[variable.id].prefix, variable.name,
                                                array, fill);
    decoder.swap = chunks->is_swapped();
    io::Chunks layout = chunks->layout();
    return io::chunked_field(std::move(info), std::move(chunks), std::move(layout),
                             std::move(decoder));
  }

  std::vector<std::string> texts(const cf::Variable& variable) const override {
    const Array& array = array_of(variable);
    std::vector<std::string> all;
    if (array.shape.size() != 1 || array.shape[0] > kMostTexts || !array.problem.empty())
      return all;
    ArrayChunks chunks(store_, nodes_[variable.id].prefix, variable.name, array, 0);
    for (Index first = 0; first < array.shape[0]; first += array.lengths[0]) {
      const std::array<Box, 1> chunk{Box{{first, 1}}};
      std::ranges::move(texts_in(chunks.find(chunk)[0](), array), std::back_inserter(all));
      all.resize(std::min(first + array.lengths[0], array.shape[0]));
    }
    return all;
  }

  /// xarray joins letters into texts, so no variable is of that kind.
  std::string characters(const cf::Variable& /*variable*/) const override { return {}; }

 private:
  std::size_t dimension_for(const std::string& variable, const std::string& name, Index size) {
    const std::string path = std::string(cf::group_of(variable)) + name;
    for (const std::string& candidate : cf::candidate_names(name, variable)) {
      const auto known = dimensions_.find(candidate);
      if (known == dimensions_.end()) continue;
      const Index stated = schema_.dimensions[known->second].size;
      if (stated == size) return known->second;
      if (candidate != path) continue;
      io::refuse(store_->path(), fmt::format("{} has {} cells along {}, and another array has {}",
                                             variable, size, name, stated));
    }
    schema_.dimensions.push_back({name, path, size});
    return dimensions_[path] = schema_.dimensions.size() - 1;
  }

  void add_variable(const Node& node, const Array& array) {
    using Kind = cf::Variable::Kind;
    cf::Variable variable{
        .name = io::to_utf8(node.prefix.empty() ? "data"
                                                : node.prefix.substr(0, node.prefix.size() - 1)),
        .id = static_cast<int>(&node - nodes_.data()),
        .kind = array.kind <= Array::Kind::half    ? Kind::number
                : array.kind == Array::Kind::other ? Kind::other
                                                   : Kind::string,
        .type = array.type,
        .has_default_fill = false};
    for (std::size_t d = 0; d < array.shape.size(); ++d) {
      const std::string& name = array.dimensions[d];
      variable.dimensions.push_back(dimension_for(
          variable.name, name.empty() ? fmt::format("dim{}_{}", d, array.shape[d]) : name,
          array.shape[d]));
    }
    for (const auto& entry : node.attributes.items()) {
      if (entry.key() != "_ARRAY_DIMENSIONS") add_attribute(variable, entry.key(), entry.value());
    }
    if (!array.units.empty()) {
      variable.attributes.insert(variable.attributes.begin(), {"units", array.units});
      set_number(variable, "missing_value", INT64_MIN);
    }
    // In version 2 xarray keeps a variable's _FillValue in the array's fill_value. Other writers
    // mean no such thing by it, and have 0 by default.
    const bool is_coordinate =
        array.dimensions == std::vector{std::string(cf::bare_name(variable.name))};
    if (array.version == 2 && array.fill && node.attributes.contains("_ARRAY_DIMENSIONS") &&
        !is_coordinate && !variable.numbers.contains("_FillValue"))
      set_number(variable, "_FillValue", *array.fill);
    schema_.positions[variable.name] = schema_.variables.size();
    schema_.variables.push_back(std::move(variable));
  }

  std::shared_ptr<const Store> store_;
  std::vector<Node> nodes_;
  cf::Schema schema_;
  /// Positions in the schema, by path.
  std::map<std::string, std::size_t> dimensions_;
};

}  // namespace

bool recognises(const io::Probe& probe) {
  const bool may_be =
      probe.is_folder || probe.head.starts_with("PK\3\4") ||
      io::is_one_of(std::filesystem::path(probe.path).filename().string(), kTopNames);
  return may_be && store_at(probe.path);
}

Dataset open(const std::string& path, const Source& source) {
  const std::shared_ptr<const Store> store = store_at(path);
  const ZarrContainer container(store);
  Dataset dataset = cf::read(container, store->path(), source);
  std::vector<std::string> problems;
  for (const FieldPtr& field : dataset.variables) {
    const cf::Variable* variable = container.schema().resolve("/" + field->name(), "");
    if (variable == nullptr || container.array_of(*variable).problem.empty()) continue;
    dataset.tell(field->name(),
                 problems.emplace_back(fmt::format("{} can't be read: {}.", field->name(),
                                                   container.array_of(*variable).problem)));
  }
  if (!problems.empty() && problems.size() == dataset.variables.size())
    io::refuse(path, problems[0]);
  return dataset;
}

}  // namespace sounder::zarr
