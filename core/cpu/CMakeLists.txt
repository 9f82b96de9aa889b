find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET GLOBAL fftw3)

add_library(sounder_cpu STATIC)
sounder_folders(sounder_cpu . change)
target_link_libraries(sounder_cpu PUBLIC sounder_compute PRIVATE hwy::hwy hwy::hwy_contrib TBB::tbb PkgConfig::FFTW)
# Highway includes its users once for each instruction set, and the loops are tuned file by file.
set_target_properties(sounder_cpu PROPERTIES UNITY_BUILD OFF)
target_precompile_headers(sounder_cpu PRIVATE ${SOUNDER_COMMON_HEADERS})
# Sounder never unmasks floating-point traps, and selects vectorise only without them.
target_compile_options(sounder_cpu PRIVATE -fno-trapping-math $<$<CONFIG:Release>:-O3>)
# Its vectors are wider than registers, but cross no call: all that takes them is inlined.
set_source_files_properties(cpu_filters.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)
