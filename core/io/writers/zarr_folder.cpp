#include <fcntl.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <tbb/parallel_for_each.h>
#include <unistd.h>

#include <bit>
#include <cmath>
#include <filesystem>

#include "core/base/error.h"
#include "core/base/file_io.h"
#include "core/base/staged_file.h"
#include "core/io/encoding.h"
#include "core/io/writers/array_file.h"
#include "core/io/writers/deflater.h"
#include "core/io/zarr/store.h"

namespace sounder::io {
namespace {

using Json = nlohmann::ordered_json;

/// Refuses to replace a folder that holds files but is no Zarr store, since all its contents would
/// be deleted.
StagedFile staged_store(const std::string& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored) && !std::filesystem::is_empty(path, ignored) &&
      !zarr::folder_store(path))
    throw DataError(path +
                    ": can't be written: this folder is no Zarr store, so it isn't replaced");
  return StagedFile(path, {}, StagedFile::Kind::folder);
}

class ZarrFolder final : public ArrayFile {
 public:
  explicit ZarrFolder(const std::string& path) : path_(path), staged_(staged_store(path)) {
    claim_name("zarr.json");
  }

  int add_dimension(const std::string& name, Index length) override {
    dimensions_.emplace_back(name, length);
    return static_cast<int>(dimensions_.size()) - 1;
  }

  int add_variable(const std::string& name, Type type,
                   const std::vector<int>& dimensions) override {
    Array& array = arrays_.emplace_back(Array{name, type});
    array.attributes["_ARRAY_DIMENSIONS"] = Json::array();
    for (const int d : dimensions) {
      array.attributes["_ARRAY_DIMENSIONS"].push_back(dimensions_[d].first);
      array.whole.push_back({0, dimensions_[d].second});
    }
    std::error_code error;
    std::filesystem::create_directory(staged_.path() + "/" + name, error);
    if (error) fail(error.value());
    return static_cast<int>(arrays_.size()) - 1;
  }

  void compress(int variable, Type /*type*/, const Box& /*whole*/) override {
    arrays_[variable].is_deflated = true;
  }

  void set_text(int variable, const std::string& name, std::string_view text) override {
    if (!text.empty()) attributes_of(variable)[legal_name(name)] = to_utf8(text);
  }

  void set_numbers(int variable, const std::string& name, Type type,
                   std::span<const double> numbers) override {
    // The fill value is always NaN, and Zarr stores it in the array's metadata, not as an
    // attribute.
    if (name == "_FillValue") return;
    Json list = Json::array();
    for (const double number : numbers)
      list.push_back(type < Type::i32 ? Json(number) : Json(static_cast<std::int64_t>(number)));
    attributes_of(variable)[legal_name(name)] = list.size() == 1 ? list[0] : list;
  }

  void put(int variable, const Box& box, Precision precision, const void* values) override {
    Array& array = arrays_[variable];
    if (cell_count(box) == 0) return;
    if (!array.chunks) {
      array.chunks.emplace(
          array.whole, array.value_size(), array.is_deflated,
          [this, variable](auto chunks) { put_chunks(arrays_[variable], chunks); });
    }
    convert(values, cell_count(box), precision, array.type,
            [&](const void* typed) { array.chunks->add(typed, cell_count(box)); });
  }

  /// Writes the texts as one chunk: their number, and then each text after its length.
  void put(int variable, std::span<const std::string> texts) override {
    std::string bytes;
    const auto add_length = [&](std::size_t length) {
      for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(length >> shift);
    };
    add_length(texts.size());
    for (const std::string& text : texts) {
      add_length(text.size());
      bytes += text;
    }
    write(arrays_[variable].name + "/0", bytes);
  }

  void commit() override {
    Json all{{".zgroup", {{"zarr_format", 2}}}, {".zattrs", attributes_}};
    for (const Array& array : arrays_) {
      all[array.name + "/.zarray"] = array.metadata();
      all[array.name + "/.zattrs"] = array.attributes;
    }
    for (const auto& entry : all.items()) write(entry.key(), entry.value().dump(2, ' ', true));
    write(".zmetadata",
          Json{{"zarr_consolidated_format", 1}, {"metadata", all}}.dump(2, ' ', true));
    staged_.commit();
  }

 private:
  struct Array {
    std::string name;
    Type type;
    Box whole = {};
    Json attributes = Json::object();
    bool is_deflated = false;
    std::optional<Deflater> chunks = std::nullopt;

    Index value_size() const { return type == Type::f32 || type == Type::i32 ? 4 : 8; }

    Json metadata() const {
      std::vector<Index> shape;
      std::vector<Index> lengths;
      for (const Range& range : whole) {
        shape.push_back(range.count);
        lengths.push_back(std::max<Index>(range.count, 1));
      }
      const char order = std::endian::native == std::endian::little ? '<' : '>';
      Json own{{"zarr_format", 2},
               {"shape", shape},
               {"chunks", chunks ? chunks->lengths() : lengths},
               {"dtype", fmt::format("{}{}{}", order, type < Type::i32 ? 'f' : 'i', value_size())},
               {"order", "C"},
               {"fill_value", type < Type::i32 ? Json("NaN") : Json()},
               {"filters", nullptr},
               {"compressor", nullptr}};
      if (type == Type::text) {
        own["dtype"] = "|O";
        own["filters"] = Json::array({{{"id", "vlen-utf8"}}});
      } else if (is_deflated) {
        own["filters"] = Json::array({{{"id", "shuffle"}, {"elementsize", value_size()}}});
        own["compressor"] = {{"id", "zlib"}, {"level", Deflater::kLevel}};
      }
      return own;
    }
  };

  Json& attributes_of(int variable) {
    return variable == kGlobal ? attributes_ : arrays_[variable].attributes;
  }

  void put_chunks(const Array& array, std::span<const Deflater::Chunk> chunks) const {
    tbb::parallel_for_each(chunks.begin(), chunks.end(), [&](const Deflater::Chunk& chunk) {
      std::vector<Index> numbers(std::max<std::size_t>(chunk.cells.size(), 1));
      for (std::size_t d = 0; d < chunk.cells.size(); ++d)
        numbers[d] = chunk.cells[d].begin / array.chunks.value().lengths()[d];
      write(fmt::format("{}/{}", array.name, fmt::join(numbers, ".")),
            {reinterpret_cast<const char*>(chunk.bytes.data()), chunk.bytes.size()});
    });
  }

  void write(const std::string& key, std::string_view bytes) const {
    const int file =
        open((staged_.path() + "/" + key).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) fail(errno);
    const int error = write_fully(file, 0, bytes.data(), bytes.size()) ? 0 : errno;
    if (close(file) != 0 || error != 0) fail(error != 0 ? error : errno);
  }

  [[noreturn]] void fail(int error) const {
    throw DataError(
        fmt::format("{}: can't be written: {}", path_, std::generic_category().message(error)));
  }

  std::string path_;
  StagedFile staged_;
  std::vector<std::pair<std::string, Index>> dimensions_;
  std::vector<Array> arrays_;
  Json attributes_ = Json::object();
};

}  // namespace

std::unique_ptr<ArrayFile> zarr_folder(const std::string& path, Index /*bytes*/) {
  return std::make_unique<ZarrFolder>(path);
}

}  // namespace sounder::io
