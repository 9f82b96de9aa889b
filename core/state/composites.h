#pragma once

// A cube's bands by their wavelengths, and three of them as red, green and blue.

#include "core/state/store.h"

namespace sounder {

/// Such as "865 nm", if `name` is that of a band with a wavelength; else "".
std::string wavelength_of_band(const Dataset& data, std::string_view name);
/// `band(865)` for "865 nm" or "0.865 µm". Any other text stays as it is.
std::string as_band_if_wavelength(const std::string& text);

/// What a channel spans: all but a share of its cells at each end, or else a range.
struct Stretch {
  double percent = 2;
  std::optional<Interval> range;
};
/// One for all channels, or three between commas. Each is "N%" or "LO:HI". Throws UsageError.
std::array<Stretch, 3> parse_stretches(std::string_view text);

std::vector<std::string> preset_names();

namespace commands {

/// In the first slice. Applying it throws UsageError if the cube lacks those wavelengths.
Command show_preset(std::size_t preset);

}  // namespace commands
}  // namespace sounder
