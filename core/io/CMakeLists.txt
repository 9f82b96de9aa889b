pkg_check_modules(NETCDF REQUIRED IMPORTED_TARGET GLOBAL netcdf)
# The one that netcdf-c uses. On Debian, plain hdf5 means the MPI build once that is installed.
pkg_search_module(SERIAL_HDF5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(ICU REQUIRED IMPORTED_TARGET icu-uc)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)

add_library(sounder_io STATIC)
sounder_folders(sounder_io . cf combine csv envi gdal models netcdf raw time vectors)
target_link_libraries(sounder_io PUBLIC sounder_data
                      PRIVATE sounder_geo PkgConfig::DEFLATE PkgConfig::ICU PkgConfig::NETCDF
                              PkgConfig::SERIAL_HDF5 PkgConfig::ZSTD TBB::tbb ZLIB::ZLIB)

# Every cell that is read goes through these loops, which -O2 leaves scalar.
set_source_files_properties(cf/depth.cpp fields.cpp gdal/deflated_block.cpp netcdf/filters.cpp
  raw/decoder.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-trapping-math>" SKIP_PRECOMPILE_HEADERS ON)

add_subdirectory(writers)
