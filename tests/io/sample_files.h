#pragma once

#include <gmock/gmock.h>

#include <cmath>

#include "core/io/open.h"
#include "tests/support/files.h"

namespace sounder::test {

inline const double gap = NAN;

/// Matches doubles that are within `tolerance` of `expected`, and missing where those are.
testing::Matcher<const std::vector<double>&> are(const std::vector<double>& expected,
                                                 double tolerance = 0);
/// Matches notices of which one holds `words`.
testing::Matcher<const std::vector<std::string>&> tells(const std::string& words);

std::vector<double> values(const FieldPtr& field);
/// Throws if the data set has nothing of that name.
std::vector<double> values(const DatasetPtr& dataset, std::string_view name);
/// "time:time depth:z", for a variable's axes and their roles.
std::string axes_of(const DatasetPtr& dataset, std::string_view name);

DatasetPtr open(const std::string& path);
DatasetPtr open_all(const std::vector<std::string>& paths);
/// The message of the DataError that opening gives, or "" if it gives none.
std::string refusal(const std::vector<std::string>& paths);

template <class T>
std::string bytes_of(const std::vector<T>& cells) {
  return {reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(T)};
}

/// A test that writes its own files.
class FileTest : public testing::Test {
 protected:
  /// Writes a NetCDF file from the body of a CDL text, with ncgen. `kind` is nc3, nc6, nc5 or nc4.
  std::string netcdf(const std::string& cdl, const std::string& name = "a.nc",
                     const std::string& kind = "nc4") const;
  /// Writes `name`.hdr and `name`.img, and returns the header's path. `more` follows a header for
  /// little-endian BSQ bytes, whose entries it may replace.
  std::string envi(Index bands, Index lines, Index samples, const std::string& data,
                   const std::vector<std::string>& more = {}, const std::string& name = "a") const;
  std::string file(const std::string& name, std::string_view bytes) const;

  TempDir dir;
};

}  // namespace sounder::test
