sounder_test(geo_tests
  SOURCES grids.cpp locator_test.cpp projection_test.cpp weights_test.cpp
  LIBRARIES sounder_geo)
