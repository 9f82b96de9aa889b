sounder_test(data_tests)
