#pragma once

#include "core/compute/backend.h"

namespace sounder {

/// Further devices or ranks that compute passes in place of a back end. Engine thread.
class Crew {
 public:
  /// Requests under way. Destroying it withdraws them. Its methods throw what the work threw.
  class DealtPass {
   public:
    virtual ~DealtPass() = default;
    /// Waits a millisecond or so at most. Whether the results are ready.
    virtual bool step() = 0;
    virtual Index cells_done() const = 0;
    /// One result for each request, in the back end's memory.
    virtual std::vector<Result> finish() = 0;
  };

  virtual ~Crew() = default;

  /// Starts requests over the same cells. Null if the back end should answer them itself.
  virtual std::unique_ptr<DealtPass> take(const std::vector<const Request*>& requests,
                                          Backend& backend) = 0;
};

}  // namespace sounder
