add_library(sounder_scenes STATIC scenes.cpp)
target_link_libraries(sounder_scenes PUBLIC sounder_spectral PRIVATE sounder_writers)

target_sources(backend_tests PRIVATE classes_test.cpp endmembers_test.cpp maps_test.cpp matching_test.cpp)
target_link_libraries(backend_tests PRIVATE sounder_scenes)
