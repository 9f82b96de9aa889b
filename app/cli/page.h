#pragma once

#include "app/cli/subcommand.h"
#include "core/compute/session.h"
#include "core/state/document.h"

namespace sounder::cli {

/// The options for a figure's size, resolution, lettering and background.
std::vector<Option> figure_flags();
/// The options for a page of several panels.
std::vector<Option> panel_flags();

/// Changes the document's page, and a lone panel's labels, as those options say. Returns whether
/// the size is in pixels, and not in millimetres. Throws UsageError.
bool set_page(const Arguments& arguments, Document& document);
/// The same for the ranges of axes, which need the views to be computed.
Task<bool> set_ranges(Session& session, const Arguments& arguments, Document& document);

}  // namespace sounder::cli
