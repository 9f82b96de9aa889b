find_package(TBB REQUIRED)

add_library(sounder_change STATIC)
sounder_folders(sounder_change .)
target_link_libraries(sounder_change PUBLIC sounder_state PRIVATE sounder_io TBB::tbb)
