#include "core/io/unit_symbols.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <regex>

#include "core/base/text.h"
#include "core/io/metadata.h"

namespace sounder {
namespace {

/// The symbol of one unit, by any of its spellings.
std::optional<std::string> symbol_of(const std::string& word, bool is_shouted) {
  static const std::map<std::string, std::string> symbols = [] {
    std::map<std::string, std::string> all;
    for (const std::string_view row : {"m meter meters metre metres",
                                       "s sec second seconds",
                                       "°C degc degreec degreesc celsius",
                                       "K kelvin degk degreek",
                                       "kg kilogram kilograms",
                                       "g gram grams",
                                       "km kilometer kilometers",
                                       "cm centimeter centimeters",
                                       "mm millimeter millimeters",
                                       "mbar mb millibar millibars",
                                       "dbar decibar decibars",
                                       "Pa pascal",
                                       "hPa",
                                       "W watt watts",
                                       "J joule joules",
                                       "N newton",
                                       "mol mole",
                                       "mmol",
                                       "µmol umol micromol",
                                       "nmol",
                                       "mg",
                                       "µg ug",
                                       "µm um micrometers",
                                       "nm",
                                       "L l liter litre",
                                       "mL ml",
                                       "d",
                                       "day days",
                                       "h hr hour hours",
                                       "yr year years",
                                       "sr",
                                       "Sv",
                                       "psu",
                                       "ppt",
                                       "° degree degrees deg",
                                       "% percent"}) {
      const std::vector<std::string_view> words = io::words(row);
      for (const std::string_view own : words) all.emplace(own, words[0]);
    }
    return all;
  }();
  // M is a metre only where all is in capitals; Mm and mm differ.
  if (symbols.contains(word)) return symbols.at(word);
  const bool any_case = is_shouted || word.size() > 3;
  for (const auto& [spelling, symbol] : symbols) {
    if (any_case && to_lower(spelling) == to_lower(word)) return symbol;
  }
  return std::nullopt;
}

std::string superscript(int power) {
  constexpr std::array kDigits{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text;
  for (const char c : std::to_string(power)) text += c == '-' ? "⁻" : kDigits.at(c - '0');
  return text;
}

}  // namespace

std::string typeset_units(std::string_view units) {
  constexpr std::size_t kLongest = 60;
  static const std::regex degrees(R"((deg|degrees?)[ _](c|k|celsius)\b)", std::regex::icase);
  static const std::regex scale(R"(1\.?0*[eE]([-+]?\d{1,2}))");
  static const std::regex term(R"([ .*]*(/?) *([A-Za-z%]+)(?:\^|\*\*)?(-?\d)?)");
  std::string given(trim(units));
  if (given.size() > kLongest) return given;
  std::smatch found;
  if (std::regex_match(given, found, scale)) return "10" + superscript(std::stoi(found[1]));
  // By itself, M may be a molarity and S siemens.
  const bool is_shouted =
      given.size() > 1 && std::ranges::none_of(given, [](char c) { return c >= 'a' && c <= 'z'; });
  std::string rest = std::regex_replace(given, degrees, "deg$2");
  if (rest.starts_with("1/")) rest.erase(0, 1);
  std::string set;
  while (!rest.empty()) {
    if (!std::regex_search(rest, found, term, std::regex_constants::match_continuous)) return given;
    const std::string word = to_lower(found[2].str()) == "degcelsius" ? "degc" : found[2].str();
    const std::optional<std::string> symbol = symbol_of(word, is_shouted);
    if (!symbol) return given;
    const int power = (found[3].matched ? std::stoi(found[3]) : 1) * (found[1] == "/" ? -1 : 1);
    set += (set.empty() ? "" : " ") + *symbol + (power == 1 ? "" : superscript(power));
    rest = found.suffix();
  }
  return set;
}

}  // namespace sounder
