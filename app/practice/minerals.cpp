#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "app/practice/practice.h"

namespace sounder::practice {
namespace {

/// In nm.
struct Absorption {
  double at;
  double width;
  double depth;
};

/// A sketch of a spectrum: Gaussian absorptions near their true places, on a sloping line.
struct Mineral {
  const char* name;
  double brightness;
  double slope;
  std::vector<Absorption> absorptions;

  double at(double nm) const {
    double value = brightness * (1 + slope * (nm - 2200) / 500);
    for (const Absorption& own : absorptions)
      value *= 1 - own.depth * std::exp(-0.5 * std::pow((nm - own.at) / own.width, 2));
    return value;
  }
};

/// The first is the ground between the outcrops, which are of the next four.
const std::array<Mineral, 8> minerals{{
    {"Alluvium", 0.34, 0.08, {{2205, 30, 0.03}}},
    {"Alunite", 0.55, -0.15, {{2168, 32, 0.42}, {2320, 16, 0.16}}},
    {"Kaolinite",
     0.58,
     -0.2,
     {{2162, 13, 0.24}, {2206, 13, 0.4}, {2315, 10, 0.06}, {2380, 12, 0.08}}},
    {"Calcite", 0.6, -0.05, {{2338, 26, 0.36}, {2160, 18, 0.04}}},
    {"Muscovite", 0.5, -0.1, {{2200, 18, 0.36}, {2348, 18, 0.17}, {2440, 18, 0.15}}},
    {"Buddingtonite", 0.45, 0.1, {{2020, 25, 0.2}, {2115, 40, 0.35}}},
    {"Montmorillonite", 0.5, -0.25, {{2212, 26, 0.2}}},
    {"Chlorite", 0.3, 0.1, {{2255, 16, 0.17}, {2345, 30, 0.28}}},
}};

/// The abundances of the first five minerals. Kaolinite rings the alunite, as round a hot spring.
std::array<double, 5> abundances(double x, double y) {
  const double u = x + 4 * std::sin(y / 7) + 2 * std::sin(x / 4 + y / 5);
  const double v = y + 4 * std::sin(x / 9) + 2 * std::cos(y / 3 - x / 6);
  const auto patch = [](double distance, double reach) {
    return 40 / (1 + std::exp((distance - reach) / 1.3));
  };
  const double spring = std::hypot((u - 42) / 1.3, v - 38);
  std::array<double, 5> parts{1, patch(spring, 7), patch(std::abs(spring - 19), 1),
                              patch(std::abs(u - 112 + 0.3 * v), 2),
                              patch(std::hypot(u - 84, 1.4 * (v - 16)), 5)};
  const double sum = parts[0] + parts[1] + parts[2] + parts[3] + parts[4];
  for (double& part : parts) part /= sum;
  return parts;
}

}  // namespace

void write_minerals(const std::filesystem::path& folder) {
  std::vector<int> wavelengths;
  for (int nm = 1990; nm <= 2480; nm += 10) wavelengths.push_back(nm);
  std::mt19937 random(1);
  std::vector<double> values;
  for (const int nm : wavelengths) {
    for (int y = 0; y < kHeight; ++y) {
      for (int x = 0; x < kWidth; ++x) {
        const std::array<double, 5> parts = abundances(x, y);
        double value = 0.004 * noise(random);
        for (std::size_t m = 0; m < parts.size(); ++m) value += parts.at(m) * minerals.at(m).at(nm);
        values.push_back(value);
      }
    }
  }
  write_cube(
      folder / "minerals", values,
      fmt::format("wavelength units = nm\nwavelength = {{{}}}\ndefault bands = {{12, 22, 36}}\n",
                  fmt::join(wavelengths, ", ")));

  std::string table = "wavelength_nm";
  for (const Mineral& mineral : minerals) table += fmt::format(",{}", mineral.name);
  for (int nm = 1950; nm <= 2500; nm += 2) {
    table += fmt::format("\n{}", nm);
    for (const Mineral& mineral : minerals) table += fmt::format(",{:.4f}", mineral.at(nm));
  }
  write_file(folder / "mineral-library.csv", table + "\n");
}

}  // namespace sounder::practice
