find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

add_library(sounder_geo STATIC)
sounder_folders(sounder_geo . mesh regrid)
target_link_libraries(sounder_geo PUBLIC sounder_data
                      PRIVATE sounder_io hwy::hwy hwy::hwy_contrib TBB::tbb PkgConfig::NETCDF)
