#pragma once

#include "core/compute/session.h"

namespace sounder {

/// The moments that `request`, one for moments, asks for. If its values are directions
/// (`Directions::of`), `mean` and `deviation` are the circular ones, and `sum` has no meaning.
///
/// Like `Session::ask`, making it queues its requests, so make several before awaiting any.
class PendingMoments {
 public:
  PendingMoments(Session& session, const Request& request);

  /// Whether the values are directions.
  bool is_circular() const { return parts_.size() > 1; }
  Task<Moments> get() const;

 private:
  Expr values_;
  /// The moments of the values; and for directions, also those of their sines and cosines.
  std::vector<Session::Pending> parts_;
};

}  // namespace sounder
