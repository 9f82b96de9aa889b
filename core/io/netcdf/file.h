#pragma once

#include "core/data/field.h"
#include "core/io/netcdf/classic_header.h"
#include "core/io/netcdf/schema.h"

namespace sounder::netcdf {

class Handle;

/// Whether a file that starts with these bytes is HDF5, as NetCDF-4 files are.
bool is_hdf5(std::string_view bytes);

/// A NetCDF file of any format.
class File final : public cf::Container {
 public:
  /// Throws DataError, also if the file is shorter than its header says.
  explicit File(const std::string& path);

  const cf::Schema& schema() const override { return schema_; }
  FieldPtr field(const cf::Variable& variable, FieldInfo info, io::Decoder decoder) const override;
  std::vector<std::string> texts(const cf::Variable& variable) const override;
  std::string characters(const cf::Variable& variable) const override;

 private:
  std::shared_ptr<const Handle> handle_;
  std::optional<ClassicLayout> classic_;
  cf::Schema schema_;
};

}  // namespace sounder::netcdf
