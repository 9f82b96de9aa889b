find_program(NCGEN ncgen REQUIRED)

sounder_test(io_tests
  LIBRARIES sounder_geo sounder_io sounder_writers PkgConfig::NETCDF z)
set_source_files_properties(sample_files.cpp PROPERTIES
  COMPILE_DEFINITIONS SOUNDER_NCGEN="${NCGEN}")
