#include "core/data/units.h"

#include <array>
#include <cmath>
#include <string>

#include "core/base/text.h"

namespace sounder {
namespace {

struct Length {
  std::string_view name;
  double metres;
};
constexpr std::array<Length, 17> kLengths{{
    {"m", 1},
    {"meter", 1},
    {"metre", 1},
    {"km", 1e3},
    {"kilometer", 1e3},
    {"kilometre", 1e3},
    {"cm", 1e-2},
    {"centimeter", 1e-2},
    {"centimetre", 1e-2},
    {"mm", 1e-3},
    {"millimeter", 1e-3},
    {"millimetre", 1e-3},
    {"ft", 0.3048},
    {"foot", 0.3048},
    {"feet", 0.3048},
    {"ussurveyfoot", 1200.0 / 3937},
    {"fathom", 1.8288},
}};

/// Removes the exponent from `text`, however it is spelt.
int take_power(std::string& text) {
  for (const auto& [word, power] : {std::pair<std::string_view, int>{"2", 2},
                                    {"²", 2},
                                    {"squared", 2},
                                    {"square", 2},
                                    {"3", 3},
                                    {"³", 3},
                                    {"cubed", 3},
                                    {"cubic", 3}}) {
    if (text.starts_with(word) && word.size() > 2) {
      text.erase(0, word.size());
      return power;
    }
    if (text.ends_with(word)) {
      text.resize(text.size() - word.size());
      return power;
    }
  }
  return 1;
}

}  // namespace

std::optional<double> in_metres(std::string_view units, int power) {
  std::string text = to_lower(units);
  std::erase_if(text, [](char c) { return c == ' ' || c == '_' || c == '^' || c == '*'; });
  if (take_power(text) != power) return std::nullopt;
  // "ms" is a time.
  if (text.size() > 3 && text.ends_with('s')) text.pop_back();
  for (const auto& [name, metres] : kLengths) {
    if (name == text) return std::pow(metres, power);
  }
  return std::nullopt;
}

}  // namespace sounder
