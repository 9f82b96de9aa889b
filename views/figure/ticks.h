#pragma once

#include <cmath>

#include "views/figure/figure.h"

namespace sounder {

/// The font size, in points, down to which names on an axis shrink before some are left out.
constexpr double kSmallestName = 7;

struct Tick {
  double value;
  std::string text;
};

/// Round values within `range`, about `count` of them, with the digits that tell them apart.
std::vector<Tick> number_ticks(const Interval& range, double count);
/// Ticks for a side that is `length` points long, far enough apart for their labels.
std::vector<Tick> ticks_of(const Scale& scale, const Interval& range, double length,
                           bool horizontal);
std::vector<Tick> ticks_of(const ColorBar& bar, double length);
/// Where a tick lies on its bar, from 0 to 1. Steps are of equal length.
double share_along(const ColorBar& bar, double value);

/// The coordinate of a value on a side whose ticks are roots, and back.
inline double signed_root(double value) { return std::copysign(std::sqrt(std::abs(value)), value); }
inline double signed_square(double root) { return root * std::abs(root); }

/// Formats a level with up to seven significant digits and a true minus sign.
std::string format_level(double value);

/// The characters in the longest label.
int widest(const std::vector<Tick>& ticks);
int widest(const std::vector<std::string>& names);

/// "1 cell", "42,164 cells".
std::string count_of(std::uint64_t count, const std::string& noun);

/// A value for people to read: six digits, or "missing".
std::string format_value(double value);

}  // namespace sounder
