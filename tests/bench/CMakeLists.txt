find_package(benchmark REQUIRED)
find_package(TBB REQUIRED)

# Cases run in this order. Opening comes first, while the process is still small.
add_executable(sounder_bench
  open_bench.cpp lasso_bench.cpp window_bench.cpp map_bench.cpp lasso_frames.cpp
  kernels_bench.cpp filters_bench.cpp cloud.cpp measure.cpp
  correlation_bench.cpp ../correlation/reference.cpp change_bench.cpp ../support/files.cpp
  isosurface_bench.cpp gl_context.cpp spectral_bench.cpp streaming_bench.cpp)
target_link_libraries(sounder_bench PRIVATE sounder_driver benchmark::benchmark_main TBB::tbb
                                            PkgConfig::NETCDF)
target_compile_definitions(sounder_bench PRIVATE SOUNDER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Each file is optimised alone, so that a change to one case moves no other's time.
set_target_properties(sounder_bench PROPERTIES UNITY_BUILD OFF)
target_precompile_headers(sounder_bench PRIVATE ${SOUNDER_COMMON_HEADERS})
set_source_files_properties(measure.cpp PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
if(SOUNDER_HAS_CUDA)
  target_compile_definitions(sounder_bench PRIVATE SOUNDER_HAS_CUDA)
endif()

find_package(VTK 9.1 REQUIRED COMPONENTS FiltersCore RenderingOpenGL2)
target_link_libraries(sounder_bench PRIVATE VTK::FiltersCore VTK::RenderingOpenGL2)

target_link_libraries(sounder_bench PRIVATE sounder_scenes)
