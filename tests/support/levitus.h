#pragma once

#include <netcdf.h>

#include <cmath>
#include <stdexcept>
#include <vector>

#include "tests/support/files.h"

namespace sounder::test {

/// A variable of the Levitus sample, 20 × 180 × 360, read without Sounder's readers.
inline std::vector<float> levitus_values(const char* name) {
  std::vector<float> values(20 * 180 * 360);
  int file = 0;
  int variable = 0;
  if (nc_open(sample_path("levitus_climatology.cdf").c_str(), NC_NOWRITE, &file) != NC_NOERR ||
      nc_inq_varid(file, name, &variable) != NC_NOERR ||
      nc_get_var_float(file, variable, values.data()) != NC_NOERR || nc_close(file) != NC_NOERR) {
    throw std::runtime_error("the Levitus sample of ferret-datasets can't be read");
  }
  for (float& value : values) value = value < -1e9F ? NAN : value;
  return values;
}

/// The cell of the top level at a longitude and latitude that end in .5.
inline int levitus_cell(double longitude, double latitude) {
  return static_cast<int>(latitude + 90) * 360 + static_cast<int>(longitude - 20);
}

}  // namespace sounder::test
