#pragma once

#include "core/state/document.h"
#include "views/figure/placement.h"

// What the window asks of a slice beside its figure, if its plane is large.

namespace sounder {

/// A stand-in for a slice of a large image that is still being read, from the smaller copy that its
/// file holds. It shows no selections and tells no values. There is none for any other view.
Task<std::optional<Figure>> make_overview_figure(Session& session, Document document, int view,
                                                 FigureSize size);

/// The lines that go before those of the figure's `probe`, since it keeps no values. There are none
/// for any other view.
Task<std::vector<std::string>> probe_large_slice(Session& session, Document document, int view,
                                                 Point at);

}  // namespace sounder
