#include "core/data/units.h"

#include <fmt/core.h>
#include <udunits2.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cmath>
#include <map>
#include <memory>
#include <mutex>

#include "core/base/error.h"
#include "core/base/text.h"

namespace sounder {
namespace {

constexpr std::size_t kLongestUnit = 200;

/// Units of different quantities are told apart without reading UDUNITS-2's database.
enum class Quantity : std::uint8_t { unknown, length, temperature, pressure, angle, salinity };

struct Spelling {
  std::string_view unit;
  Quantity quantity;
  /// In lower case, without spaces, underscores and dots.
  std::string_view forms;
};

constexpr std::array<Spelling, 17> kSpellings{{
    {"m", Quantity::length, "m meter meters metre metres gpm masl metersmsl mamsl magl"},
    {"km", Quantity::length, "km kilometer kilometers kilometre kilometres"},
    {"cm", Quantity::length, "cm centimeter centimeters centimetre centimetres"},
    {"US_survey_foot", Quantity::length, "ussurveyfoot ussurveyfeet us-ft ftus"},
    {"degC", Quantity::temperature,
     "c °c ºc oc ℃ degc degreec degreesc celsius celcius degcelsius degreecelsius degreescelsius "
     "degreecelcius degreescelcius centigrade degreescentigrade"},
    {"K", Quantity::temperature,
     "k °k degk degreek degreesk kelvin kelvins degkelvin degreekelvin degreeskelvin"},
    {"degF", Quantity::temperature,
     "f °f degf degreef degreesf fahrenheit degreefahrenheit degreesfahrenheit"},
    {"hPa", Quantity::pressure, "hpa mb mbar millibar millibars hectopascal hectopascals"},
    {"dbar", Quantity::pressure, "dbar dbars decibar decibars"},
    {"Pa", Quantity::pressure, "pa pascal pascals"},
    {"degree", Quantity::angle, "° deg degree degrees degreetrue degreestrue"},
    {"degree_east", Quantity::angle, "degreeeast degreeseast degreee degreese dege"},
    {"degree_north", Quantity::angle, "degreenorth degreesnorth degreen degreesn degn"},
    {"psu", Quantity::salinity, "psu pss pss78 pss-78 practicalsalinityunits"},
    {"ppt", Quantity::salinity, "ppt ‰ permil partsperthousand"},
    {"sverdrup", Quantity::unknown, "sv"},
    {"1", Quantity::unknown, "unitless dimensionless nondimensional fraction"},
}};

const Spelling* spelling_of(std::string_view text) {
  std::string key = to_lower(text);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '.'; });
  static const auto by_form = [] {
    std::map<std::string_view, const Spelling*> all;
    for (const Spelling& spelling : kSpellings) {
      for (const std::string_view form : split(spelling.forms, ' ')) all.emplace(form, &spelling);
    }
    return all;
  }();
  const auto found = by_form.find(key);
  return found == by_form.end() ? nullptr : found->second;
}

bool is_unit_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

/// Respells one word of a compound unit for UDUNITS-2. If the whole unit is in `capitals`, as
/// "W/M2" is, letter case means nothing.
std::string respell_word(std::string_view word, bool capitals) {
  const Spelling* known = spelling_of(word);
  if (known != nullptr && known->quantity == Quantity::salinity) return "(g/kg)";
  // Beside other units, a lone C is more often carbon than a temperature.
  if (known != nullptr && word.size() > 1) return std::string(known->unit);
  const bool is_capital_symbol = word.size() == 1 && word.find_first_of("WKNJ") == 0;
  return capitals && !is_capital_symbol ? to_lower(word) : std::string(word);
}

/// `text` as UDUNITS-2 would have it.
std::string respell(std::string_view text) {
  text = trim(text);
  if (const Spelling* known = spelling_of(text)) return std::string(known->unit);
  const std::string lower = to_lower(text);
  for (const auto& [word, power] :
       {std::pair<std::string_view, int>{"square", 2}, {"sq", 2}, {"cubic", 3}, {"cube", 3}}) {
    const std::size_t length = word.size() + 1;
    if (lower.starts_with(fmt::format("{} ", word)) || lower.starts_with(fmt::format("{}_", word)))
      return fmt::format("{}{}", respell(text.substr(length)), power);
    if (lower.ends_with(fmt::format(" {}d", word)) || lower.ends_with(fmt::format("_{}d", word)))
      return fmt::format("{}{}", respell(text.substr(0, text.size() - length - 1)), power);
  }
  const bool capitals = text.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
  std::string result;
  while (!text.empty()) {
    const auto word_end = [&](std::size_t from) -> std::size_t {
      return std::find_if_not(text.begin() + from, text.end(), is_unit_letter) - text.begin();
    };
    std::size_t end = word_end(0);
    // "deg C" is one unit, not the product of two.
    if (end > 0 && text.substr(end).starts_with(' ')) {
      const Spelling* pair = spelling_of(text.substr(0, word_end(end + 1)));
      if (pair != nullptr && pair->quantity == Quantity::temperature) end = word_end(end + 1);
    }
    if (end > 0) {
      result += respell_word(text.substr(0, end), capitals);
    } else {
      // The library's scanner would print control characters.
      result += static_cast<unsigned char>(text[0]) < ' ' ? ' ' : text[0];
    }
    text.remove_prefix(std::max<std::size_t>(end, 1));
  }
  return result;
}

/// Sets the thread's locale to "C" while it exists. UDUNITS-2 reads numbers by that locale, which
/// Qt sets to the user's.
class PlainLocale {
 public:
  PlainLocale() = default;
  ~PlainLocale() { freelocale(uselocale(before_)); }
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;

 private:
  locale_t before_ = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
};

const ut_system* unit_system() {
  static const ut_system* const system = [] {
    ut_set_error_message_handler(ut_ignore);
    return ut_read_xml(nullptr);
  }();
  if (system != nullptr) return system;
  ut_status origin = UT_SUCCESS;
  throw DataError(fmt::format("{}: the database of UDUNITS-2 can't be read",
                              ut_get_path_xml(nullptr, &origin)));
}

/// Drops the rounding of the library's chain of factors, so that a cm² is 1e-4 m² exactly.
double without_noise(double value) {
  const double round = parse_number(fmt::format("{:.10g}", value)).value_or(value);
  return std::abs(round - value) <= 1e-14 * std::abs(value) ? round : value;
}

std::optional<Conversion> ask_udunits(const std::string& from, const std::string& to) {
  using Unit = std::unique_ptr<ut_unit, decltype(&ut_free)>;
  const PlainLocale plain;
  const Unit source(ut_parse(unit_system(), from.c_str(), UT_UTF8), ut_free);
  const Unit target(ut_parse(unit_system(), to.c_str(), UT_UTF8), ut_free);
  if (!source || !target) return std::nullopt;
  const std::unique_ptr<cv_converter, decltype(&cv_free)> converter(
      ut_get_converter(source.get(), target.get()), cv_free);
  if (!converter) return std::nullopt;
  const auto at = [&](double value) { return cv_convert_double(converter.get(), value); };
  constexpr double kFar = 0x1p40;
  const Conversion line{without_noise((at(kFar) - at(0)) / kFar), without_noise(at(0))};
  // UDUNITS-2 also converts to reciprocals and logarithms, which a scale and an offset can't
  // express.
  const bool straight = std::abs(line(3) - at(3)) <= 1e-9 * std::abs(at(3));
  return straight && std::isnormal(line.scale) ? std::optional(line) : std::nullopt;
}

/// Symbols with their powers, in the order in which they first came.
using Powers = std::vector<std::pair<std::string, double>>;

void multiply(Powers& powers, std::string_view symbol, double power) {
  const auto known = std::ranges::find(powers, symbol, &Powers::value_type::first);
  if (known != powers.end()) {
    known->second += power;
  } else if (symbol != "1") {
    powers.emplace_back(symbol, power);
  }
}

/// Reads "kg m-3", "W/m^2" or "1e-3 m". None for anything else, such as brackets.
std::optional<Powers> powers_of(std::string_view text) {
  const auto take = [&](std::size_t count) {
    const std::string_view taken = text.substr(0, count);
    text.remove_prefix(taken.size());
    return taken;
  };
  Powers powers;
  while (!text.empty()) {
    const double sign = take(text.find_first_not_of(" .*/")).find('/') == text.npos ? 1 : -1;
    std::string_view symbol = take(text.find_first_of(" .*/^()+-0123456789"));
    double power = 1;
    if (symbol.empty()) {
      symbol = take(text.find_first_of(" */"));
      if (!parse_number(symbol)) return std::nullopt;
    } else {
      take(text.starts_with("**") ? 2 : text.starts_with('^') ? 1 : 0);
      const std::string_view digits = take(text.find_first_not_of("+-0123456789"));
      power = digits.empty() ? 1 : parse_number(digits).value_or(NAN);
      if (std::isnan(power)) return std::nullopt;
    }
    multiply(powers, symbol, sign * power);
  }
  return powers;
}

}  // namespace

std::string unit_product(std::string_view a, std::string_view b, double power) {
  Powers all;
  for (const auto& [units, raised] : {std::pair(trim(a), 1.0), {trim(b), power}}) {
    if (units.empty() || units.size() > kLongestUnit ||
        to_lower(units).find(" since ") != std::string::npos)
      return "";
    const std::string text = respell(units);
    for (const auto& [symbol, own] : powers_of(text).value_or(Powers{{"(" + text + ")", 1}}))
      multiply(all, symbol, own * raised);
  }
  std::string text;
  for (const auto& [symbol, own] : all) {
    if (own != std::round(own) || std::abs(own) > 99) return "";
    if (own == 0) continue;
    if (!text.empty()) text += ' ';
    const bool is_number = parse_number(symbol).has_value();
    text += own == 1    ? symbol
            : is_number ? fmt::format("({})^{}", symbol, own)
                        : fmt::format("{}{}", symbol, own);
  }
  return text.empty() ? "1" : text;
}

bool is_salinity_scale(std::string_view units) {
  const Spelling* known = spelling_of(units);
  if (known != nullptr) return known->quantity == Quantity::salinity || known->unit == "1";
  const std::optional<double> number = parse_number(units);
  return number ? *number == 1 || *number == 1e-3 : conversion(units, "g/kg") == Conversion{};
}

bool is_temperature_unit(std::string_view units) {
  const Spelling* known = spelling_of(units);
  return known != nullptr && known->quantity == Quantity::temperature;
}

std::optional<Conversion> conversion(std::string_view from, std::string_view to) {
  if (trim(from) == trim(to)) return Conversion{};
  if (trim(from).empty() || trim(to).empty() || std::max(from.size(), to.size()) > kLongestUnit)
    return std::nullopt;
  const std::array names{respell(from), respell(to)};
  if (names[0] == names[1]) return Conversion{};
  std::array<Quantity, 2> quantities{};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (to_lower(names[i]).find(" since ") != std::string::npos) return std::nullopt;
    if (const Spelling* known = spelling_of(names[i])) quantities[i] = known->quantity;
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (quantities[i] != Quantity::salinity) continue;
    // Salinity has the same numbers in all of these. In the air, "ppt" means something else.
    const std::string& other = names[1 - i];
    const bool same = quantities[1 - i] == Quantity::salinity || other == "1" ||
                      conversion(other, "g/kg") == Conversion{};
    return same ? std::optional(Conversion{}) : std::nullopt;
  }
  if (quantities[0] != quantities[1] && quantities[0] != Quantity::unknown &&
      quantities[1] != Quantity::unknown) {
    return std::nullopt;
  }
  // UDUNITS-2 is not thread-safe.
  static std::mutex mutex;
  static std::map<std::array<std::string, 2>, std::optional<Conversion>> answers;
  const std::scoped_lock lock(mutex);
  if (!answers.contains(names)) answers.emplace(names, ask_udunits(names[0], names[1]));
  return answers.at(names);
}

std::optional<double> in_metres(std::string_view units, int power) {
  const auto found = conversion(units, power == 1 ? "m" : fmt::format("m{}", power));
  return found && found->offset == 0 ? std::optional(found->scale) : std::nullopt;
}

}  // namespace sounder
