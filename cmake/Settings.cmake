# Options and compiler settings common to every target.

option(BUILD_TESTING "Build the tests and benchmarks" ON)
option(SOUNDER_CUDA "Build the CUDA back end if the toolkit is found" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD ON)  # see Folders.cmake
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_program(CCACHE ccache)
if(CCACHE)
  set(launcher ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
               CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${launcher})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${launcher})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
add_link_options(LINKER:--as-needed)

# A fused multiply-add rounds once where the definitions round twice, which would move cells
# across bin and lasso edges from one machine to the next.
set(cxx_flags -ffp-contract=off -fno-math-errno -Wall -Wextra -Wshadow
              -Wno-missing-field-initializers)
# GCC 12 reports overlapping copies inside std::string that cannot happen (GCC bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  list(APPEND cxx_flags -Wno-restrict)
  # It takes the files of a folder, which are included, for headers that several units might share.
  list(APPEND cxx_flags -Wno-subobject-linkage)
else()
  # Clang blames std::stable_sort's callers for what libstdc++ 12 uses inside it.
  list(APPEND cxx_flags -Wno-deprecated-declarations)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>")
include_directories(${PROJECT_SOURCE_DIR})

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
