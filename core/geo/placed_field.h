#pragma once

#include "core/data/field.h"

namespace sounder {

/// A kind of field whose values follow from where its cells lie, so that any grid can have it.
class FollowsPlaces {
 public:
  /// The same quantity at the positions of `cells`; null if those positions are absent or
  /// unsuitable.
  virtual FieldPtr on(const FieldInfo& cells) const = 0;

 protected:
  ~FollowsPlaces() = default;
};

}  // namespace sounder
