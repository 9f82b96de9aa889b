#include "core/io/netcdf/classic_header.h"
#include "tests/fuzz/fuzz.h"

void sounder::fuzz::try_input(std::string_view bytes) {
  const auto layout = netcdf::parse_classic_header(bytes, "input");
  if (!layout) return;
  require(layout->end > 0 && layout->record_size >= 0);
  // The reader tries longer and longer starts of a file, and any that suffices must agree.
  const auto shorter = netcdf::parse_classic_header(bytes.substr(0, 4 + bytes.size() / 2), "input");
  require(!shorter || (shorter->end == layout->end && shorter->begins == layout->begins));
}
