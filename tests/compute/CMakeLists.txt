sounder_test(backend_tests
  LIBRARIES sounder_analysis sounder_change sounder_io sounder_cpu sounder_gpu PkgConfig::NETCDF)
sounder_folders(backend_tests ../language)
if(NOT SOUNDER_HAS_CUDA)
  sounder_leave_out(backend_tests device_test.cpp)
endif()
