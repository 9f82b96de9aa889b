#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sounder::test {

/// A GeoTIFF of 16-bit integers, put together byte by byte so that no test rests on GDAL's writer.
struct TiffFile {
  int width = 2;
  int height = 2;
  int bands = 1;
  /// Pixel after pixel.
  std::vector<std::int16_t> values{1, 2, 3, 4};
  /// 0 for a plain picture.
  int epsg = 0;
  /// The outer corner of the first pixel, and a pixel's side.
  double west = 0;
  double north = 0;
  double side = 1;
  /// The last band is alpha, and the values are unsigned.
  bool alpha = false;
  std::string no_data;
  /// GDAL's <Item> elements.
  std::string items;

  void write(const std::string& path) const;
};

/// An item of a band, from 0. GDAL takes those named for a role ("scale", "description") as that.
std::string band_item(int band, const std::string& name, const std::string& value,
                      bool is_role = true);

}  // namespace sounder::test
