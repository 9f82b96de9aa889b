#pragma once

#include "core/analysis/scene.h"
#include "views/figure/figure.h"

namespace sounder {

/// A request narrowed to each visible selection, asked for at once.
class Highlighted {
 public:
  struct Part {
    Highlight highlight;
    /// Nothing if the selection lies on another grid.
    std::optional<Cells> cells;
    std::optional<Session::Pending> pending;

    /// With no counts yet.
    Tally tally() const { return {highlight.id, highlight.name, highlight.color}; }
  };

  Highlighted(const Scene& scene, const std::vector<Highlight>& highlights, Request request);

  const std::vector<Part>& parts() const { return parts_; }

 private:
  std::vector<Part> parts_;
};

}  // namespace sounder
