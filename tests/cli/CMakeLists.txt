sounder_test(cli_tests SOURCES ../correlation/reference.cpp
             LIBRARIES sounder_io sounder_lang PkgConfig::NETCDF)
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/resources/examples/*.scout)
sounder_embed(cli_tests written_programs docs/filters.md docs/language.md ${examples})
add_dependencies(cli_tests sounder)
set_source_files_properties(map_reduce_test.cpp PROPERTIES
  COMPILE_DEFINITIONS SOUNDER_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(cli_tests PRIVATE sounder_scenes)
