#pragma once

#include "core/data/field.h"

namespace sounder {

/// A kind of field whose values follow from where its cells lie, so that any grid can have it.
class FollowsPlaces {
 public:
  /// The same on the places of `cells`; null if they have none that serve.
  virtual FieldPtr on(const FieldInfo& cells) const = 0;

 protected:
  ~FollowsPlaces() = default;
};

}  // namespace sounder
