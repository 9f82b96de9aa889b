add_library(sounder_writers STATIC)
sounder_folders(sounder_writers .)
target_link_libraries(sounder_writers PUBLIC sounder_data
                      PRIVATE sounder_geo sounder_io PkgConfig::DEFLATE PkgConfig::NETCDF
                              PkgConfig::SERIAL_HDF5 TBB::tbb nlohmann_json::nlohmann_json)
