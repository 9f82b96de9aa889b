find_package(Eigen3 REQUIRED NO_MODULE)
find_package(TBB REQUIRED)

add_library(sounder_spectral STATIC)
sounder_folders(sounder_spectral .)
target_link_libraries(sounder_spectral PUBLIC sounder_state
                      PRIVATE Eigen3::Eigen TBB::tbb sounder_io sounder_writers)
# Its loops over all pixels are left scalar by -O2.
set_source_files_properties(simplex.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
