#pragma once

#include "core/compute/session.h"
#include "views/figure/figure.h"

namespace sounder {

/// The size of a figure of that many pixels. A large one gets larger lettering in proportion.
/// Throws UsageError beyond the limits.
FigureSize figure_size_for(int width, int height);

/// Throws UsageError unless the path ends in .png, .svg or .pdf.
void check_figure_path(const std::string& path);

/// Computes a view at that size and writes it on white, in the format that the path names.
/// Needs a QGuiApplication, but no display. Gives the figure. Throws DataError or UsageError.
Task<Figure> export_view(Session& session, Document document, int view, FigureSize size,
                         std::string path);

}  // namespace sounder
