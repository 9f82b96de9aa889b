#include "core/io/envi/layout.h"

#include <fmt/core.h>

#include "core/io/bands.h"
#include "core/io/encoding.h"
#include "core/io/raw/input_file.h"

namespace sounder::envi {
namespace {

using io::StoredType;

Index required(const Header& header, std::string_view key) {
  const std::optional<Index> value = header.integer(key);
  if (!value) io::refuse(header.path(), fmt::format("the header has no \"{}\"", key));
  if (*value < 1)
    io::refuse(header.path(), fmt::format("\"{} = {}\" must be at least 1", key, *value));
  return *value;
}

StoredType stored_type(const Header& header) {
  switch (const Index code = required(header, "data type")) {
    case 1: return StoredType::u8;
    case 2: return StoredType::i16;
    case 3: return StoredType::i32;
    case 4: return StoredType::f32;
    case 5: return StoredType::f64;
    case 12: return StoredType::u16;
    case 13: return StoredType::u32;
    case 14: return StoredType::i64;
    case 15: return StoredType::u64;
    default:
      io::refuse(header.path(),
                 fmt::format("\"data type = {}\" is {}", code,
                             code == 6 || code == 9 ? "complex, and only real values can be read"
                                                    : "not one of ENVI's types"));
  }
}

bool flag(const Header& header, std::string_view key) {
  const Index value = header.integer(key).value_or(0);
  if (value != 0 && value != 1) {
    io::refuse(header.path(), fmt::format("\"{} = {}\" must be 0 or 1", key, value));
  }
  return value == 1;
}

/// Refuses what would be read as a wrong picture if it were passed over.
void check_flat_binary(const Header& header) {
  const std::string kind = io::lower_alnum(header.scalar("file type"));
  if (io::is_one_of(kind, "tiff geotiff envimetafile envivirtualmosaic hdf jpeg2000 nitf bmp")) {
    io::refuse(header.path(), fmt::format("\"file type = {}\" is not flat binary data",
                                          header.scalar("file type")));
  }
  if (!header.text("read procedures").empty()) {
    io::refuse(header.path(),
               "the data need the header's \"read procedures\", which only ENVI has");
  }
  for (const char* key : {"major frame offsets", "minor frame offsets"}) {
    if (header.text(key).find_first_of("123456789") != std::string_view::npos) {
      io::refuse(header.path(), fmt::format("data with \"{}\" can't be read", key));
    }
  }
}

std::array<Index, 3> strides(const Header& header, const Layout& layout) {
  const Index size = io::stored_size(layout.type);
  const Index row = layout.samples * size;
  const std::string interleave = io::lower_alnum(header.scalar("interleave"));
  if (interleave.empty() || interleave == "bsq") return {layout.lines * row, row, size};
  if (interleave == "bil") return {row, layout.bands * row, size};
  if (interleave == "bip") return {size, layout.bands * row, layout.bands * size};
  io::refuse(header.path(), fmt::format("\"interleave = {:.40}\" is none of bsq, bil and bip",
                                        header.scalar("interleave")));
}

}  // namespace

Layout read_layout(const Header& header, io::Notices& notices) {
  check_flat_binary(header);
  Layout layout;
  layout.samples = required(header, "samples");
  layout.lines = required(header, "lines");
  layout.bands = required(header, "bands");
  layout.library =
      layout.bands == 1 && io::lower_alnum(header.scalar("file type")).ends_with("spectrallibrary");
  io::check_band_count(layout.library ? layout.samples : layout.bands, header.path());
  layout.type = stored_type(header);
  layout.big_endian = flag(header, "byte order");
  layout.compressed = flag(header, "file compression");
  layout.offset = header.integer("header offset").value_or(0);
  if (layout.offset < 0) io::refuse(header.path(), "\"header offset\" is negative");

  Index bytes = layout.bands * io::stored_size(layout.type);
  if (__builtin_mul_overflow(bytes, layout.lines, &bytes) ||
      __builtin_mul_overflow(bytes, layout.samples, &bytes) ||
      __builtin_add_overflow(bytes, layout.offset, &layout.end)) {
    io::refuse(header.path(),
               fmt::format("the size of {} samples × {} lines × {} bands overflows the limit of "
                           "2^63 bytes",
                           layout.samples, layout.lines, layout.bands));
  }
  layout.strides = strides(header, layout);

  for (const auto& [key, assumed] :
       {std::pair{"byte order", "little-endian"}, {"header offset", "0"}, {"interleave", "BSQ"}}) {
    if (header.scalar(key).empty()) {
      notices.push_back(fmt::format("The header has no \"{}\"; {} is assumed.", key, assumed));
    }
  }
  return layout;
}

}  // namespace sounder::envi
