#pragma once

// The build makes the tutorials' practice data, since real cubes and series can't be shipped.

#include <cstdint>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

namespace sounder::practice {

constexpr int kWidth = 120;
constexpr int kHeight = 80;

/// Roughly normal noise, which is the same with every standard library.
inline double noise(std::mt19937& random) {
  double sum = -2;
  for (int i = 0; i < 4; ++i) sum += static_cast<double>(random()) / 0x1p32;
  return sum * 1.732;
}

/// Planes of kHeight × kWidth, as 16-bit ENVI with 10,000 for 1. `more` is the header's end.
void write_cube(std::filesystem::path stem, const std::vector<double>& values,
                const std::string& more);
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// minerals.hdr and minerals.img, and the library mineral-library.csv.
void write_minerals(const std::filesystem::path& folder);
/// vegetation.hdr and vegetation.img.
void write_vegetation(const std::filesystem::path& folder);

}  // namespace sounder::practice
