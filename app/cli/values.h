#pragma once

#include "core/state/enum_names.h"

/// The values of options. Each function throws UsageError, naming `option`.
namespace sounder::cli {

/// "256M", "8G", "1.5GB": bytes, in powers of 1024.
std::size_t parse_size(const std::string& option, const std::string& text);
/// Finite numbers between commas, as many as one of `counts`.
std::vector<double> parse_numbers(const std::string& option, const std::string& text,
                                  const std::vector<std::size_t>& counts);
/// "NX" or "NX,NY", each from 1 to `most`. One number stands for both.
std::pair<int, int> parse_bins(const std::string& option, const std::string& text, Index most);
/// The index of `text` among `choices`.
int parse_choice(const std::string& option, const std::string& text,
                 const std::vector<std::string>& choices);
/// Parses an enumerator's name. If `offered` isn't 0, only that many of the first may be chosen.
template <class Enum>
Enum parse_enum(const std::string& option, const std::string& text, std::size_t offered = 0) {
  Names names = names_of(Enum());
  if (offered != 0) names.resize(offered);
  return static_cast<Enum>(parse_choice(option, text, names));
}
/// "NAME=VALUE", parted at the last '='. `form` shows the user how it is written.
std::pair<std::string, std::string> parse_pair(const std::string& option, const std::string& text,
                                               const std::string& form);
/// Splits expressions at the commas that stand outside brackets and backquotes. A `count` of 0
/// allows any number of them.
std::vector<std::string> parse_fields(const std::string& option, const std::string& text,
                                      std::size_t count = 0);
/// A whole number from `least` to `most`.
int parse_count(const std::string& option, const std::string& text, int least, int most);

/// Finds an axis by its name; or by its role, if no other axis has that role.
AxisPtr parse_dimension(const std::string& option, const std::string& name, const Dataset& data);
/// Adds "DIM=I" or "DIM=I:J" to `cuts`.
void parse_cut(const std::string& text, const Dataset& data, Scope& cuts);
/// "X,Y=x1,y1 x2,y2 x3,y3".
Brush parse_lasso(const std::string& text);
/// "AZIMUTH,ELEVATION".
Orbit parse_orbit(const std::string& text);
/// Opacities between commas, which stand at even steps.
std::vector<OpacityStop> parse_opacities(const std::string& text);

}  // namespace sounder::cli
