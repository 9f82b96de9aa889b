add_library(sounder_writers STATIC)
sounder_folders(sounder_writers .)
target_link_libraries(sounder_writers PUBLIC sounder_data
                      PRIVATE sounder_geo sounder_io PkgConfig::DEFLATE PkgConfig::NETCDF
                              ${HDF5_LIBRARY} TBB::tbb nlohmann_json::nlohmann_json)
target_include_directories(sounder_writers SYSTEM PRIVATE ${HDF5_HEADERS})
