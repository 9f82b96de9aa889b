sounder_test(writers_tests SOURCES ../geo/grids.cpp
  LIBRARIES sounder_writers sounder_io)
if(TARGET sounder_gdal)
  add_dependencies(writers_tests sounder_gdal)
endif()
