#include "views/widget/view_panel.h"

namespace sounder {

template <>
void add_controls<HistogramState>(ViewPanel& panel) {
  Workbench& bench = panel.bench();
  const auto state = bind_view<HistogramState>(bench, panel.view());
  const auto bins = [&](int HistogramState::*member) {
    return controls::count(bench, state.at(member), 1, HistogramState::kMostBins);
  };
  panel.add("x", "X", controls::field(bench, state.at(&HistogramState::x)));
  panel.add("y", "Y", controls::field(bench, state.at(&HistogramState::y)));
  panel.add("x bins", "Bins", bins(&HistogramState::x_bins));
  panel.add("y bins", "×", bins(&HistogramState::y_bins));
  panel.add_option("weight", "Weight", controls::weight(bench, state.at(&HistogramState::weight)));
  panel.add_color_options(state.at(&HistogramState::scale), {"These bins", "", "Typed in"});
  panel.add_option("isopycnals", "",
                   controls::check(bench, state.at(&HistogramState::isopycnals),
                                   "Density lines (of salinity and temperature)"));
}

}  // namespace sounder
