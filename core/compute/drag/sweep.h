#pragma once

#include "core/compute/drag/plane_index.h"

namespace sounder {

/// Some of the bundles that a brush's move touches, with their cells side by side. Each field is
/// gathered once, for all who ask.
class BundleSweep {
 public:
  /// Takes `picks` of the changed bundles.
  BundleSweep(Session& session, const PlaneIndex& index, const ChangedBundles& changed,
              Range picks);

  /// Tests the cells against the filter, and brings their bits in `held` up to date. Call it first.
  Task<bool> mark(Expr filter, BufferPtr held);

  const kernel::Picks& picks() const { return picks_; }
  const kernel::Mark* marks() const { return data_of<kernel::Mark>(marks_); }
  Task<BufferPtr> values(FieldPtr field);
  /// As a pass would compute them in that precision. Null for no expression.
  Task<BufferPtr> values(Expr expr, Precision precision);

 private:
  Session& session_;
  const PlaneIndex& index_;
  const ChangedBundles& changed_;
  Range range_;
  kernel::Picks picks_;
  BufferPtr marks_;
  std::map<Digest, BufferPtr> known_;
};

}  // namespace sounder
