sounder_test(data_tests SOURCES grid_test.cpp)
