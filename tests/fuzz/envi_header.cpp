#include <algorithm>
#include <cmath>

#include "core/io/bands.h"
#include "core/io/encoding.h"
#include "core/io/envi/layout.h"
#include "core/io/envi/map_info.h"
#include "core/io/time/time_axis.h"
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
  Axis x{"x", std::min<Index>(layout.samples, 100)};
  Axis y{"y", std::min<Index>(layout.lines, 100)};
  envi::read_georeference(header, x, y, notices);
  require(std::all_of(x.values.begin(), x.values.end(), [](double v) { return std::isfinite(v); }));

  Axis bands{"band", std::min<Index>(layout.bands, 100), Role::band};
  bands.labels = header.list("band names", bands.size, notices);
  if (const auto dated = dated_axis(bands.labels)) require(dated->size == bands.size);
  const std::string_view units = header.scalar("wavelength units");
  io::set_wavelengths_from_labels(bands, units, notices);
  io::set_wavelengths(bands, header.numbers("wavelength", bands.size, notices), units, notices);
  for (const Index band : io::choose_default_bands(bands)) require(band >= 0 && band < bands.size);
}
