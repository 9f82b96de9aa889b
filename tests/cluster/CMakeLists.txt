sounder_test(cluster_tests SOURCES ../cli/program.cpp
  LIBRARIES sounder_cluster sounder_cpu sounder_gpu PkgConfig::NETCDF)
add_dependencies(cluster_tests sounder)

add_executable(cluster_bench ../bench/cluster_bench.cpp)
target_link_libraries(cluster_bench PRIVATE sounder_cluster sounder_cpu)
