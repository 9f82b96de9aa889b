#pragma once

#include "core/state/store.h"

namespace sounder {

/// A set of views for one kind of data. `plots` suits any, and `six` shows a field in every way.
enum class ViewLayout { ocean, cube, series, plots, six };

/// As commands spell them, in the same order.
std::vector<std::string> layout_names();
/// Why the data doesn't suit the layout, or "".
std::string layout_problem(ViewLayout layout, const Dataset& data);
/// The views that a data set opens with. None of them reads more than its map and plots do.
std::vector<ViewState> first_views(const Dataset& data);

namespace commands {

/// Puts the layout's views in place of all others. Applying it throws UsageError.
Command set_layout(ViewLayout layout);

}  // namespace commands
}  // namespace sounder
