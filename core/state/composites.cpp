#include "core/state/composites.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/state/commands.h"
#include "core/state/variables.h"

namespace sounder {
namespace {

struct Preset {
  const char* name;
  /// Of red, green and blue, in nm.
  std::array<double, 3> wavelengths;
};

constexpr std::array kPresets{Preset{"true-colour", {640, 550, 470}},
                              Preset{"infrared", {860, 650, 550}},
                              Preset{"swir", {2200, 1650, 860}}};

Index band_near(const Axis& bands, double wavelength) {
  Index best = -1;
  double nearest = wavelength / 10;
  for (Index band = 0; band < bands.size; ++band) {
    const double distance = std::abs(bands.value(band) - wavelength);
    if (distance >= nearest || std::ranges::binary_search(bands.bad, band)) continue;
    nearest = distance;
    best = band;
  }
  if (best < 0) throw UsageError(fmt::format("the cube has no good band near {:g} nm", wavelength));
  return best;
}

Stretch parse_stretch(std::string_view text) {
  const std::vector<std::string_view> ends = split(text, ':');
  const double low = parse_number(ends.front()).value_or(NAN);
  const double high = parse_number(ends.back()).value_or(NAN);
  if (ends.size() == 2 && std::isfinite(high - low) && low != high) return {0, Interval{low, high}};
  const double percent =
      text.ends_with('%') ? parse_number(text.substr(0, text.size() - 1)).value_or(NAN) : NAN;
  if (percent >= 0 && percent < 50) return {percent};
  throw UsageError(
      fmt::format("'{}' is no stretch; write a share under 50% to leave out at each end, or a "
                  "range such as 0:0.4",
                  text));
}

}  // namespace

std::string wavelength_of_band(const Dataset& data, std::string_view name) {
  if (!data.cube) return "";
  const Axis& bands = *data.cube->grid().axes[0];
  const auto own = own_band_names(bands);
  const Index band = name.starts_with('b') ? parse_integer(name.substr(1)).value_or(0) - 1
                     : own.empty()         ? -1
                                           : std::ranges::find(own, name) - own.begin();
  if (bands.units != "nm" || bands.values.empty() || band < 0 || band >= bands.size) return "";
  return fmt::format("{:.0f} nm", bands.value(band));
}

std::string as_band_if_wavelength(const std::string& text) {
  for (const auto& [unit, nm] : {std::pair("nm", 1), {"µm", 1000}, {"um", 1000}}) {
    if (!text.ends_with(unit)) continue;
    const auto number = parse_number(trim(text.substr(0, text.rfind(unit))));
    if (number) return fmt::format("band({:g})", *number * nm);
  }
  return text;
}

std::array<Stretch, 3> parse_stretches(std::string_view text) {
  std::array<Stretch, 3> all;
  if (trim(text).empty()) return all;
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 1 && parts.size() != all.size())
    throw UsageError("give one stretch for all channels, or three between commas");
  for (std::size_t c = 0; c < all.size(); ++c)
    all.at(c) = parse_stretch(trim(parts[c % parts.size()]));
  return all;
}

std::vector<std::string> preset_names() {
  std::vector<std::string> names(kPresets.size());
  std::ranges::transform(kPresets, names.begin(), &Preset::name);
  return names;
}

Command commands::show_preset(std::size_t preset) {
  return {"Show Composite", [preset](Document& document) {
            const Dataset& data = *document.data;
            const FieldPtr cube = main_variable(data);
            const AxisPtr bands = cube ? stack_axis(data, cube) : nullptr;
            if (!bands || bands->units != "nm")
              throw UsageError("that needs a cube with wavelengths");
            SliceState& slice = first_or_added(document, SliceState::initial(data));
            for (std::size_t c = 0; c < slice.channels.size(); ++c) {
              slice.channels.at(c) =
                  band_text(data, cube, band_near(*bands, kPresets.at(preset).wavelengths.at(c)));
            }
            slice.plane = SliceState::Plane::xy;
            slice.composite = true;
            slice.hsv = false;
            slice.block = 0;
            slice.track.clear();
          }};
}

}  // namespace sounder
