sounder_test(state_tests SOURCES selection_test.cpp store_test.cpp LIBRARIES sounder_analysis sounder_cpu)
