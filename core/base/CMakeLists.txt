add_library(sounder_base STATIC)
sounder_folders(sounder_base .)
target_link_libraries(sounder_base PUBLIC fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
