cmake_minimum_required(VERSION 3.25)
project(Sounder VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Settings.cmake)
include(cmake/Embed.cmake)
include(cmake/Folders.cmake)
include(cmake/Precompile.cmake)

add_subdirectory(core)
add_subdirectory(gpu)
add_subdirectory(views)
add_subdirectory(plugins)
add_subdirectory(app)
add_subdirectory(packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

sounder_compile_by_folder(${PROJECT_SOURCE_DIR})
