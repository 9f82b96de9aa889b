sounder_test(cli_tests SOURCES numbers_test.cpp program.cpp render_test.cpp
             LIBRARIES sounder_io PkgConfig::NETCDF)
add_dependencies(cli_tests sounder)
