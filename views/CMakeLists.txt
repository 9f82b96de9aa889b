# Computing a figure needs no Qt.
add_library(sounder_figures STATIC
  figures.cpp
  figure/axis_labels.cpp figure/coloring.cpp figure/highlighted.cpp figure/pair_plot.cpp
  figure/placement.cpp figure/ticks.cpp
  histogram/histogram_figure.cpp histogram/isopycnals.cpp
  profile/profile_figure.cpp
  scatter/scatter_figure.cpp
  slice/plane.cpp slice/slice_figure.cpp)
target_link_libraries(sounder_figures PUBLIC sounder_analysis)
