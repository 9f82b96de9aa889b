add_library(sounder_state STATIC
  band_list.cpp change.cpp change_commands.cpp commands.cpp defaults.cpp derive.cpp document.cpp
  formulas.cpp planes.cpp program.cpp selection.cpp spectral.cpp store.cpp variables.cpp
  view_state.cpp)
target_link_libraries(sounder_state PUBLIC sounder_change sounder_compute sounder_spectral
                      PRIVATE sounder_io)
