#pragma once

#include "core/change/definition.h"
#include "core/cluster/order.h"

namespace sounder::cluster {

/// One share of a document's search. Another process makes the series anew from the document's
/// texts, so masks, composites and filters are computed where they are searched.
///
/// The reply is the number of values that are present, and the findings; or, for a count of steps,
/// `change::kStepBins` numbers.
struct ShareOrder final : Order {
  /// Asks for the steps whose bits start with `prefix`, by their next bits from `shift` up.
  struct Steps {
    std::uint64_t prefix = 0;
    /// Negative: search instead.
    int shift = -1;
  };

  Kind kind() const override { return Kind::search; }
  void put(Packer& out) const override;
  Task<std::string> perform(Session& session) const override;

  std::shared_ptr<const Document> document;
  change::Share share;
  Steps steps;
};

/// The plan for one share of a document's search. It reads nothing.
Task<change::Plan> plan_share(Session& session, const Document& document, change::Share share);

}  // namespace sounder::cluster
