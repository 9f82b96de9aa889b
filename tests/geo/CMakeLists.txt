sounder_test(geo_tests
  SOURCES coastlines_test.cpp grids.cpp locator_test.cpp projection_test.cpp weights_test.cpp
  LIBRARIES sounder_geo sounder_lang)
