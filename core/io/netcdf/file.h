#pragma once

#include "core/data/field.h"
#include "core/io/netcdf/classic_header.h"
#include "core/io/netcdf/schema.h"

namespace sounder::netcdf {

class Handle;

/// Whether a file that starts with these bytes is HDF5, as NetCDF-4 files are.
bool is_hdf5(std::string_view bytes);

/// A NetCDF file of any format, while its metadata are read. Its fields outlive it.
class File {
 public:
  /// Throws DataError, also if the file is shorter than its header says.
  explicit File(const std::string& path);

  const Schema& schema() const { return schema_; }
  /// A numeric variable's values. Sets `info.precision`.
  FieldPtr field(const Variable& variable, FieldInfo info, io::Decoder decoder) const;
  /// The texts of a string or character variable along its first dimension; none if too large.
  std::vector<std::string> texts(const Variable& variable) const;

 private:
  std::shared_ptr<const Handle> handle_;
  std::optional<ClassicLayout> classic_;
  Schema schema_;
};

}  // namespace sounder::netcdf
