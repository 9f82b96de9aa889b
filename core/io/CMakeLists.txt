pkg_check_modules(NETCDF REQUIRED IMPORTED_TARGET GLOBAL netcdf)
# The one that netcdf-c uses. On Debian, plain hdf5 means the MPI build once that is installed.
pkg_search_module(SERIAL_HDF5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)

add_library(sounder_io STATIC
  bands.cpp cell_bounds.cpp corrections.cpp edit.cpp encoding.cpp fields.cpp metadata.cpp open.cpp
  combine/align.cpp combine/combine.cpp combine/series_field.cpp combine/stack.cpp
  combine/timeline.cpp
  csv/cells.cpp csv/reader.cpp csv/table.cpp
  envi/header.cpp envi/layout.cpp envi/map_info.cpp envi/partner.cpp envi/reader.cpp
  netcdf/axes.cpp netcdf/classic_header.cpp netcdf/coordinate.cpp netcdf/depth.cpp netcdf/file.cpp
  netcdf/handle.cpp netcdf/library.cpp netcdf/link.cpp netcdf/names.cpp netcdf/packing.cpp
  netcdf/positions.cpp netcdf/ragged.cpp netcdf/reader.cpp netcdf/roles.cpp netcdf/roms.cpp
  netcdf/chunk_spool.cpp netcdf/chunks.cpp netcdf/inflater.cpp netcdf/schema.cpp
  netcdf/stored_chunks.cpp
  raw/decoder.cpp raw/gzip.cpp raw/input_file.cpp raw/raw_field.cpp
  time/calendar.cpp time/time_axis.cpp time/time_units.cpp)
target_link_libraries(sounder_io PUBLIC sounder_data
                      PRIVATE PkgConfig::DEFLATE PkgConfig::NETCDF PkgConfig::SERIAL_HDF5
                              TBB::tbb ZLIB::ZLIB)

# Every cell that is read goes through these loops, which -O2 leaves scalar.
set_source_files_properties(fields.cpp netcdf/inflater.cpp raw/decoder.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-trapping-math>")

add_subdirectory(gdal)
add_subdirectory(writers)
