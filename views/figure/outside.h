#pragma once

#include "views/figure/figure.h"

namespace sounder {

/// Counts the cells that lie beyond the axes of a scatter plot or a histogram. What it asks for
/// doesn't depend on the selection.
class Outside {
 public:
  /// `whole` holds all the values that `bins` could count.
  Outside(Session& session, const Request& bins, const Window& whole);

  /// Sets the figure's summary, given how many the bins hold. If any lie outside, its tallies
  /// become those of the cells in view.
  Task<bool> report(Figure& figure, std::uint64_t inside, std::string noun) const;

 private:
  std::optional<Session::Pending> total_;
};

}  // namespace sounder
