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

/// The same field with a few million cells at most along its last two axes, which cover the same
/// ground under other names; or null. It has no geometry. Any thread. Throws DataError.
FieldPtr overview_of(const Field& field);

/// Describes such a field.
FieldInfo overview_info(FieldInfo info, Index rows, Index columns);
/// Likewise, with the rows and columns of another overview.
FieldInfo overview_info(FieldInfo info, const Field& other);

}  // namespace sounder
