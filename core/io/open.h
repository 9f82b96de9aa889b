#pragma once

#include <functional>
#include <map>
#include <stop_token>

#include "core/data/dataset.h"
#include "core/data/seawater_kind.h"

namespace sounder {

/// A mesh that the user declares, since it can't be recognised from the file.
enum class StatedMesh : std::uint8_t { none, healpix_nested, healpix_ring };

/// The files of a data set, and the user's corrections to how they are read.
struct Source {
  std::vector<std::string> paths;
  /// By axis name.
  std::map<std::string, Role> roles;
  /// By variable name: further stored values that count as missing.
  std::map<std::string, std::vector<double>> missing_values;
  /// Further bad bands, from 0.
  std::vector<Index> bad_bands;
  /// If given, the files lie on a cluster, and this shell command starts the ranks that read them.
  std::string launcher;
  /// By variable name, in place of what the files state.
  std::map<std::string, SeawaterKind> kinds;
  /// Where a longitude axis that goes round the globe starts, in place of the files' own start.
  std::optional<double> west;
  StatedMesh mesh = StatedMesh::none;
  /// Quality flags, as "VARIABLE.flag" or "flag". The other variables are missing where one is set.
  std::vector<std::string> masking_flags;

  bool operator==(const Source&) const = default;
};

/// Reads the metadata of one data set: files of a time series are joined along time, and files
/// on one grid pool their variables. `progress` is told the share done, from 0 to 1.
/// Throws DataError, UsageError for a correction that names nothing, or Cancelled.
DatasetPtr open_dataset(const Source& source, const std::stop_token& stop = {},
                        const std::function<void(double)>& progress = {});

}  // namespace sounder
