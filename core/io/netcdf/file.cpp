#include "core/io/netcdf/file.h"

#include <fmt/core.h>
#include <netcdf.h>

#include <bit>

#include "core/base/text.h"
#include "core/io/cf/reader.h"
#include "core/io/encoding.h"
#include "core/io/netcdf/hdf5_field.h"
#include "core/io/netcdf/library.h"
#include "core/io/netcdf/reader.h"
#include "core/io/raw/raw_field.h"

namespace sounder::netcdf {
namespace {

constexpr std::size_t kLargestClassicHeader = 64'000'000;  // bytes
constexpr Index kMostTexts = 1 << 17;
constexpr Index kMostTextBytes = 1 << 24;

/// The superblock is at byte 0, or after a user block of 512 bytes times a power of two.
std::optional<std::string_view> find_superblock(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size(); at = std::max<std::size_t>(512, 2 * at)) {
    if (bytes.substr(at).starts_with("\x89HDF\r\n\x1a\n")) return bytes.substr(at);
  }
  return std::nullopt;
}

/// HDF5 refuses a cut file too, but all that netcdf-c passes on is "HDF error".
void check_hdf5_size(const io::InputFile& file, const std::string& path) {
  const std::string head = file.head(4096);
  const std::string_view block = find_superblock(head).value_or("");
  if (block.size() < 64) io::refuse(path, "the file is cut short within its header");
  const int version = static_cast<unsigned char>(block[8]);
  if (version > 3 || block[version < 2 ? 13 : 9] != 8) return;  // Only for 8-byte addresses.
  const std::size_t end_address = (version == 0 ? 24 : version == 1 ? 28 : 12) + 16;
  std::uint64_t end = 0;
  for (std::size_t i = 8; i-- > 0;)
    end = end << 8 | static_cast<unsigned char>(block[end_address + i]);
  if (file.size() < end) io::refuse_cut(path, end, file.size());
}

ClassicLayout read_classic_layout(const io::InputFile& file, const std::string& path) {
  for (std::size_t length = 1 << 14;; length = std::min(8 * length, kLargestClassicHeader)) {
    if (std::optional<ClassicLayout> layout = parse_classic_header(file.head(length), path)) {
      const auto end = static_cast<std::uint64_t>(layout->end);
      if (file.size() < end) io::refuse_cut(path, end, file.size());
      return std::move(*layout);
    }
    if (length >= file.size()) {
      io::refuse(path,
                 fmt::format("the file is cut short within its header, at {} bytes", file.size()));
    }
    if (length == kLargestClassicHeader) io::refuse(path, "its header exceeds the limit of 64 MB");
  }
}

}  // namespace

bool is_hdf5(std::string_view bytes) { return find_superblock(bytes).has_value(); }

File::File(const std::string& path) {
  const io::InputFile file(path);
  if (is_classic(file.head(4))) {
    classic_ = read_classic_layout(file, path);
  } else {
    check_hdf5_size(file, path);
  }
  handle_ = std::make_shared<const Handle>(file.known());
  const auto lock = lock_netcdf();
  schema_ = read_schema(handle_->group("/"), path);
  // The header was read twice, and both readings must be of the same file.
  const io::InputFile unchanged(handle_->file());
}

FieldPtr File::field(const cf::Variable& variable, FieldInfo info, io::Decoder decoder) const {
  if (!classic_) return hdf5_field(std::move(info), handle_, schema_, variable, std::move(decoder));
  // Read directly, a classic file needs no lock and can't pass off missing bytes as zeros.
  io::RawArray array{handle_->file(), static_cast<std::uint64_t>(classic_->begins.at(variable.id))};
  array.strides.resize(variable.dimensions.size());
  Index stride = io::stored_size(variable.type);
  for (std::size_t d = array.strides.size(); d-- > 0;) {
    const cf::Dimension& dimension = schema_.dimensions[variable.dimensions[d]];
    array.strides[d] = dimension.unlimited ? classic_->record_size : stride;
    stride *= dimension.size;
  }
  decoder.swap = std::endian::native == std::endian::little;
  return io::raw_field(std::move(info), std::move(array), std::move(decoder));
}

std::vector<std::string> File::texts(const cf::Variable& variable) const {
  const bool strings = variable.kind == cf::Variable::Kind::string;
  const Index count = schema_.dimensions[variable.dimensions.front()].size;
  const Index width = strings ? 1 : schema_.dimensions[variable.dimensions.back()].size;
  if (count * width == 0 || count > kMostTexts || count * width > kMostTextBytes) return {};
  std::vector<std::string> texts;
  const auto add = [&](std::string_view text) {
    texts.emplace_back(trim(io::to_utf8(text.substr(0, text.find('\0')))));
  };
  const auto lock = lock_netcdf();
  const int group = handle_->group(variable.group);
  const std::string& path = handle_->file().path;
  if (strings) {
    std::vector<char*> pointers(count);
    check_netcdf(nc_get_var_string(group, variable.id, pointers.data()), path,
                 "read " + variable.name);
    for (const char* text : pointers) add(text == nullptr ? "" : text);
    nc_free_string(pointers.size(), pointers.data());
  } else {
    std::string all(count * width, '\0');
    check_netcdf(nc_get_var_text(group, variable.id, all.data()), path, "read " + variable.name);
    for (Index i = 0; i < count; ++i) add(std::string_view(all).substr(i * width, width));
  }
  return texts;
}

std::string File::characters(const cf::Variable& variable) const {
  constexpr double kMostLetters = 1 << 26;
  const std::string& path = handle_->file().path;
  double count = 1;
  for (const std::size_t d : variable.dimensions)
    count *= static_cast<double>(schema_.dimensions[d].size);
  if (count > kMostLetters) io::refuse(path, variable.name + " exceeds the limit of 2^26 letters");
  std::string all(static_cast<std::size_t>(count), '\0');
  const auto lock = lock_netcdf();
  check_netcdf(nc_get_var_text(handle_->group(variable.group), variable.id, all.data()), path,
               "read " + variable.name);
  return all;
}

bool recognises(const io::Probe& probe) { return is_classic(probe.head) || is_hdf5(probe.head); }

Dataset open(const std::string& path, const Source& source) {
  return cf::read(File(path), path, source);
}

}  // namespace sounder::netcdf
