#include "tests/gdal/tiff_file.h"

#include <fmt/core.h>

#include <bit>
#include <map>

#include "tests/support/files.h"

namespace sounder::test {
namespace {

struct Tag {
  std::uint16_t type;
  std::uint32_t count;
  std::string bytes;
};

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

Tag shorts(const std::vector<int>& values) {
  return {3, static_cast<std::uint32_t>(values.size()),
          bytes_of<std::uint16_t>({values.begin(), values.end()})};
}
Tag doubles(const std::vector<double>& values) {
  return {12, static_cast<std::uint32_t>(values.size()), bytes_of(values)};
}
Tag text(const std::string& value) {
  return {2, static_cast<std::uint32_t>(value.size() + 1), value + '\0'};
}
std::string word(std::size_t value) {
  return bytes_of<std::uint16_t>({static_cast<std::uint16_t>(value)});
}
std::string long_word(std::size_t value) {
  return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)});
}

}  // namespace

void TiffFile::write(const std::string& path) const {
  const std::string pixels = bytes_of(values);
  std::map<int, Tag> tags{{256, shorts({width})},
                          {257, shorts({height})},
                          {258, shorts(std::vector(bands, 16))},
                          {262, shorts({1})},
                          {277, shorts({bands})},
                          {279, {4, 1, long_word(pixels.size())}},
                          {339, shorts(std::vector(bands, alpha ? 1 : 2))}};
  if (bands > 1) tags[338] = shorts(std::vector(bands - 1, alpha ? 2 : 0));
  if (epsg != 0) {
    const bool degrees = epsg < 5000 && epsg >= 4000;
    tags[33550] = doubles({side, side, 0});
    tags[33922] = doubles({0, 0, 0, west, north, 0});
    tags[34735] =
        shorts({1, 1, 0, 2, 1024, 0, 1, degrees ? 2 : 1, degrees ? 2048 : 3072, 0, 1, epsg});
  }
  if (!items.empty()) tags[42112] = text("<GDALMetadata>" + items + "</GDALMetadata>");
  if (!no_data.empty()) tags[42113] = text(no_data);

  // The header, the directory, the tags' longer values, and last the pixels.
  const std::size_t directory_end = 8 + 2 + 12 * (tags.size() + 1) + 4;
  std::size_t pixels_at = directory_end;
  for (const auto& [number, tag] : tags) pixels_at += tag.bytes.size() > 4 ? tag.bytes.size() : 0;
  tags[273] = {4, 1, long_word(pixels_at)};
  std::string file = (std::endian::native == std::endian::little ? "II" : "MM") + word(42) +
                     long_word(8) + word(tags.size());
  std::string longer;
  for (const auto& [number, tag] : tags) {
    file += word(number) + word(tag.type) + long_word(tag.count);
    file += tag.bytes.size() > 4 ? long_word(directory_end + longer.size())
                                 : (tag.bytes + long_word(0)).substr(0, 4);
    if (tag.bytes.size() > 4) longer += tag.bytes;
  }
  write_file(path, file + long_word(0) + longer + pixels);
}

std::string band_item(int band, const std::string& name, const std::string& value, bool is_role) {
  return fmt::format(R"(<Item name="{}" sample="{}"{}>{}</Item>)", name, band,
                     is_role ? " role=\"" + name + '"' : "", value);
}

}  // namespace sounder::test
