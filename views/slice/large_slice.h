#pragma once

#include "core/state/document.h"
#include "views/figure/placement.h"

// What the window asks of a slice beside its figure, if its plane is large.

namespace sounder {

/// A stand-in for a slice of a large image that is still being read, from the smaller copy that its
/// file holds. It shows no selections and tells no values. There is none for any other view.
Task<std::optional<Figure>> make_overview_figure(Session& session, Document document, int view,
                                                 FigureSize size);

/// The values at a point of a large slice, as lines to put before those of the figure's `probe`,
/// since such a figure keeps no values. Empty for any other view.
Task<std::vector<std::string>> probe_large_slice(Session& session, Document document, int view,
                                                 Point at);

}  // namespace sounder
