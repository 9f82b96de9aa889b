#pragma once

#include "core/cluster/catalogue.h"
#include "core/cluster/wire.h"
#include "core/compute/request.h"

namespace sounder::cluster {

/// Resolved expressions over the same cells. Any of them may be null.
struct Workload {
  Cells cells;
  std::vector<Expr> expressions;

  /// The fields that the expressions and the filter read.
  std::vector<FieldPtr> fields() const;
  /// Whether another process can rebuild the workload from its copy of the data set.
  bool can_travel(const Catalogue& catalogue) const;

  /// Packs the workload, for which `can_travel` must hold.
  void put(Packer& out, const Catalogue& catalogue) const;
  /// Throws DataError.
  static Workload take(Unpacker& in, const Catalogue& catalogue);
};

}  // namespace sounder::cluster
