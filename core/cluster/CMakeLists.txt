find_package(ZLIB REQUIRED)

add_library(sounder_cluster STATIC)
sounder_folders(sounder_cluster .)
target_link_libraries(sounder_cluster PUBLIC sounder_analysis sounder_io PRIVATE ZLIB::ZLIB)
set_source_files_properties(link.cpp PROPERTIES
  COMPILE_DEFINITIONS SOUNDER_VERSION="${PROJECT_VERSION}")
