find_package(TBB REQUIRED)

add_library(sounder_geo STATIC)
sounder_folders(sounder_geo . regrid)
target_link_libraries(sounder_geo PUBLIC sounder_data PRIVATE sounder_io TBB::tbb PkgConfig::NETCDF)
