find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# sounder_test(NAME SOURCES file... LIBRARIES target...) adds the GoogleTest program NAME.
function(sounder_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} sounder_test_support)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${name} PRIVATE -fPIC -O1)
  target_precompile_headers(${name} REUSE_FROM sounder_test_support)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endfunction()

include(GoogleTest)
add_subdirectory(support)
add_subdirectory(geo)
add_subdirectory(io)
