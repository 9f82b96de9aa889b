sounder_test(correlation_tests SOURCES ../compute/backend_test.cpp
  LIBRARIES sounder_analysis sounder_cpu sounder_gpu)
