#pragma once

#include "core/data/field.h"

namespace sounder {

/// A kind of field whose file may hold a smaller copy of its images.
class HasOverview {
 public:
  /// As `overview_of`.
  virtual FieldPtr overview() const = 0;

 protected:
  ~HasOverview() = default;
};

/// A small copy of `field` from its file, with a few million cells at most along its last two axes;
/// or null. Those axes have other names but cover the same area. It has no geometry. Any thread.
/// Throws DataError.
FieldPtr overview_of(const Field& field);

/// The description of an overview, with that many rows and columns, of the field that `info`
/// describes.
FieldInfo overview_info(FieldInfo info, Index rows, Index columns);
/// Likewise, with the rows and columns of another overview.
FieldInfo overview_info(FieldInfo info, const Field& other);

}  // namespace sounder
