find_program(NCGEN ncgen REQUIRED)

sounder_test(io_tests
  SOURCES chunk_spool_test.cpp combine_test.cpp csv_test.cpp envi_test.cpp inflater_test.cpp
          netcdf_axes_test.cpp netcdf_geometry_test.cpp netcdf_values_test.cpp open_test.cpp
          properties_test.cpp real_files_test.cpp sample_files.cpp time_test.cpp
  LIBRARIES sounder_geo sounder_io sounder_writers PkgConfig::NETCDF z)
set_source_files_properties(sample_files.cpp PROPERTIES
  COMPILE_DEFINITIONS SOUNDER_NCGEN="${NCGEN}")
