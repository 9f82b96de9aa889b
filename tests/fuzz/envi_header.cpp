#include <algorithm>
#include <cmath>

#include "core/io/bands.h"
#include "core/io/encoding.h"
#include "core/io/envi/layout.h"
#include "core/io/envi/map_info.h"
#include "core/io/envi/meaning.h"
#include "tests/fuzz/fuzz.h"

void sounder::fuzz::try_input(std::string_view bytes) {
  io::Notices notices;
  const envi::Header header("input", bytes, notices);
  for (const Attribute& entry : header.entries()) require(io::to_utf8(entry.value) == entry.value);

  const envi::Layout layout = envi::read_layout(header, notices);
  const Index last = (layout.bands - 1) * layout.strides[0] +
                     (layout.lines - 1) * layout.strides[1] +
                     (layout.samples - 1) * layout.strides[2];
  require(layout.offset + last + io::stored_size(layout.type) == layout.end);

  io::Decoder decoder{layout.type};
  decoder.mask(io::parse_exact(header.scalar("data ignore value")).value_or(0));
  const std::byte stored[8]{};
  double cell = 0;
  decoder.decode(stored, 8, 1, &cell);

  // The reader checks the sizes against the data file before it goes on.
  Dataset dataset;
  const auto side = [](Index size) { return std::min<Index>(size, 100); };
  const io::ImagePlane plane = io::add_image_plane(side(layout.samples), side(layout.lines),
                                                   envi::read_place(header, notices), "", dataset);
  require(std::ranges::all_of(plane.x->values, [](double v) { return std::isfinite(v); }));

  const Index count = side(layout.bands);
  const Axis bands =
      envi::band_axis(header, count, header.list("band names", count, notices), notices);
  require(bands.size == count && (bands.widths.empty() || std::ssize(bands.widths) == count));
  envi::class_attributes(header, notices);
  for (const Index band : io::choose_default_bands(bands)) require(band >= 0 && band < bands.size);
}
