#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/practice/practice.h"

namespace sounder::practice {
namespace {

constexpr int kFirstYear = 2015;
constexpr int kMonths = 96;

/// NDVI under a clear sky: forest in the north, grass in the south, and a river. Two blocks of the
/// forest are cleared, and a patch of the grass slowly grows over.
double greenness(double x, double y, double year) {
  if (std::abs(x - 66 - 9 * std::sin(y / 11)) < 1.5) return 0.05;
  const bool cleared = (year >= 2018 && x >= 20 && x < 38 && y >= 14 && y < 28) ||
                       (year >= 2021 && x >= 90 && x < 102 && y >= 24 && y < 34);
  const double season = std::cos(2 * std::numbers::pi * (year - 0.55));
  if (cleared) return 0.25 + 0.08 * season;
  const double forest = 1 / (1 + std::exp((y - 48 - 5 * std::sin(x / 13)) / 2));
  const double growth =
      0.035 * (year - kFirstYear) * std::exp(-std::pow(std::hypot(x - 34, y - 66) / 12, 2));
  return std::lerp(0.36 + 0.16 * season + growth, 0.78 + 0.06 * season, forest) +
         0.02 * std::sin(x / 3) * std::sin(y / 4);
}

}  // namespace

void write_vegetation(const std::filesystem::path& folder) {
  std::mt19937 random(2);
  std::vector<std::string> dates;
  std::vector<double> values;
  for (int month = 0; month < kMonths; ++month) {
    dates.push_back(fmt::format("{}-{:02}-15", kFirstYear + month / 12, month % 12 + 1));
    const auto cloud_x = static_cast<double>(random() % kWidth);
    const auto cloud_y = static_cast<double>(random() % kHeight);
    for (int y = 0; y < kHeight; ++y) {
      for (int x = 0; x < kWidth; ++x) {
        const double clear =
            std::clamp(std::hypot(x - cloud_x, 1.6 * (y - cloud_y)) / 8 - 1.2, 0.1, 1.0);
        values.push_back(clear * greenness(x, y, kFirstYear + (month + 0.5) / 12) +
                         0.015 * noise(random));
      }
    }
  }
  write_cube(folder / "vegetation", values,
             fmt::format("band names = {{{}}}\n", fmt::join(dates, ", ")));
}

}  // namespace sounder::practice
