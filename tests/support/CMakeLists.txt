add_library(sounder_test_support STATIC files.cpp main.cpp)
target_link_libraries(sounder_test_support PUBLIC sounder_data GTest::gmock rapidcheck)
target_precompile_headers(sounder_test_support PRIVATE ${SOUNDER_COMMON_HEADERS} <gmock/gmock.h>)
set_source_files_properties(files.cpp PROPERTIES
  COMPILE_DEFINITIONS SOUNDER_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SKIP_PRECOMPILE_HEADERS ON)
