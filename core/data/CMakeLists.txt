add_library(sounder_data STATIC
  axis.cpp broadcast.cpp color_maps.cpp dataset.cpp field.cpp grid.cpp memory_field.cpp)
target_link_libraries(sounder_data PUBLIC sounder_base)
