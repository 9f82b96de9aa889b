sounder_test(geo_tests
  LIBRARIES sounder_geo sounder_state)
