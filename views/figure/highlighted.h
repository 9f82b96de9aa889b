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

/// Shows selections on a picture, in either style.
class Highlighter {
 public:
  /// `ratio` is the pixels in a point.
  Highlighter(Picture& picture, HighlightStyle style, double ratio)
      : picture_(picture), style_(style), ratio_(ratio) {}

  /// `values` are present in the selected cells, and `look` is that of a tint.
  void add(const BufferPtr& values, const kernel::Look& look);
  /// After the last selection.
  void finish();

 private:
  Picture& picture_;
  HighlightStyle style_;
  double ratio_;
};

}  // namespace sounder
