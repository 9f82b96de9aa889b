sounder_test(writers_tests
  SOURCES csv_test.cpp netcdf_test.cpp outputs.cpp raster_test.cpp staging_test.cpp ../geo/grids.cpp
  LIBRARIES sounder_writers sounder_io)
if(TARGET sounder_gdal)
  add_dependencies(writers_tests sounder_gdal)
endif()
