#pragma once

#include "core/data/dataset.h"

namespace sounder {

/// A variable that is about to be written.
struct Output {
  /// Its grid holds the source's own axes, or new ones such as a histogram's.
  FieldInfo info;
  /// The part of the grid that is written; the file's dimensions have these lengths.
  Box box;
  /// The values are whole numbers with none missing, and are stored as 64-bit integers.
  bool counts = false;
  /// The data set that supplies the history, and the variables that the axes refer to. May be null.
  DatasetPtr source;
  /// The command that made the output, for the file's history.
  std::string history;

  struct Coordinate {
    FieldPtr field;
    /// May be null.
    FieldPtr bounds;
  };
  /// Further coordinates besides its axes and positions, such as the date or the height of all its
  /// cells.
  std::vector<Coordinate> coordinates;
  /// For fields that are the bands of one image: each one's units, in place of `info`'s.
  std::vector<std::string> band_units;
};

/// Writes a variable block by block. The target appears, or changes, only in `finish`.
class Writer {
 public:
  virtual ~Writer() = default;
  /// `block` is a part of the output's box, in the grid's indices; blocks come in stored order.
  /// `values` are floats or doubles by `info.precision`, NaN where missing. Throws DataError.
  virtual void write(const Box& block, const void* values) = 0;
  virtual void finish() = 0;
  /// What the format couldn't hold, as sentences for the user. Complete after `finish`.
  virtual std::vector<std::string> notices() const { return {}; }
};

/// Whether the extension of `path` names NetCDF or Zarr, which hold any variables together.
bool is_cf_path(const std::string& path);

/// A writer for the format that the extension of `path` names.
/// Throws UsageError for an unknown extension or a shape that the format can't hold, or DataError.
std::unique_ptr<Writer> open_writer(const std::string& path, const Output& output);
/// The same for variables that are written one after the other. NetCDF holds any; GeoTIFF and ENVI
/// hold maps on one grid as bands.
std::unique_ptr<Writer> open_joint_writer(const std::string& path,
                                          const std::vector<Output>& outputs);

}  // namespace sounder
