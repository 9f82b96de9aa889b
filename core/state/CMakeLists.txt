add_library(sounder_state STATIC)
sounder_folders(sounder_state .)
target_link_libraries(sounder_state PUBLIC sounder_change sounder_compute sounder_spectral
                      PRIVATE sounder_io)
