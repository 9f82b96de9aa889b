#pragma once

#include "views/figure/figure.h"

namespace sounder {

/// Counts the cells that lie beyond the axes of a scatter plot or a histogram. Its request doesn't
/// depend on the selection, so it stays cached during a drag.
class OutsideCounter {
 public:
  /// `whole` is the range of all the values that the request `bins` could count.
  OutsideCounter(Session& session, const Request& bins, const Window& whole);

  /// Sets the figure's summary, given that the bins hold `inside` cells. If any cells lie outside,
  /// it marks the tallies as counting only the cells in view, and returns true.
  Task<bool> report(Figure& figure, std::uint64_t inside, std::string noun) const;

 private:
  std::optional<Session::Pending> total_;
};

}  // namespace sounder
