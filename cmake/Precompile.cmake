# The standard library's headers are most of what a folder's compilation reads.

set(SOUNDER_COMMON_HEADERS algorithm any array bit chrono cmath condition_variable coroutine
    filesystem fstream functional map memory mutex numeric optional random set span thread variant
    vector fmt/ranges.h)
list(TRANSFORM SOUNDER_COMMON_HEADERS REPLACE "(.+)" "<\\1>")

file(CONFIGURE OUTPUT common_headers.cpp CONTENT "")
add_library(sounder_common_headers OBJECT ${PROJECT_BINARY_DIR}/common_headers.cpp)
target_link_libraries(sounder_common_headers PRIVATE fmt::fmt Threads::Threads)
target_precompile_headers(sounder_common_headers PRIVATE ${SOUNDER_COMMON_HEADERS})

# sounder_precompile(TARGET...) is for targets that have no compiler options of their own.
function(sounder_precompile)
  foreach(target IN LISTS ARGN)
    target_precompile_headers(${target} REUSE_FROM sounder_common_headers)
  endforeach()
endfunction()
