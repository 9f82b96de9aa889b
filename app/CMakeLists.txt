find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
add_compile_definitions(SOUNDER_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and this builds faster.
add_compile_options($<$<CONFIG:Release>:-O1>)

add_library(sounder_window STATIC backends.cpp)
sounder_folders(sounder_window change cluster commands derive figure filters help program python spectra window workspace)
target_link_libraries(sounder_window PUBLIC sounder_views sounder_cpu sounder_gpu sounder_io sounder_workspace)
target_precompile_headers(sounder_window PRIVATE ${SOUNDER_COMMON_HEADERS} <QBoxLayout> <QLabel> <QMainWindow>)

file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/resources/examples/*.scout)
sounder_embed(sounder_window example_files ${examples})

add_executable(sounder main.cpp)
sounder_folders(sounder cli)
sounder_embed(sounder reference_files packaging/reference/sounder.bash packaging/reference/sounder.fish
              packaging/reference/sounder.man packaging/reference/sounder.zsh)
target_link_libraries(sounder PRIVATE sounder_window nlohmann_json::nlohmann_json CLI11::CLI11)
if(TARGET sounder_gdal)
  add_dependencies(sounder sounder_gdal)
endif()
find_package(TBB REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS GLX)
target_link_libraries(sounder_window PUBLIC sounder_cluster PRIVATE nlohmann_json::nlohmann_json OpenGL::GLX TBB::tbb)
if(TARGET sounder_mpi)
  add_dependencies(sounder sounder_mpi)
endif()

add_executable(sounder_practice practice/main.cpp practice/minerals.cpp practice/vegetation.cpp)
target_link_libraries(sounder_practice PRIVATE fmt::fmt)
add_custom_command(TARGET sounder_practice POST_BUILD
                   COMMAND sounder_practice ${PROJECT_BINARY_DIR}/manual/practice)
add_dependencies(sounder sounder_practice)
