find_package(benchmark REQUIRED)
find_package(TBB REQUIRED)

add_executable(sounder_bench cloud.cpp kernels_bench.cpp lasso_bench.cpp measure.cpp)
target_link_libraries(sounder_bench PRIVATE sounder_driver benchmark::benchmark_main TBB::tbb)
set_source_files_properties(measure.cpp PROPERTIES COMPILE_OPTIONS -O3)
if(SOUNDER_HAS_CUDA)
  target_compile_definitions(sounder_bench PRIVATE SOUNDER_HAS_CUDA)
endif()
