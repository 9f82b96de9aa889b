find_package(hwy REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET GLOBAL fftw3)

add_library(sounder_cpu STATIC
  cpu_arrays.cpp cpu_backend.cpp cpu_correlation.cpp cpu_filters.cpp cpu_fourier.cpp
  cpu_paint.cpp cpu_products.cpp cpu_scan.cpp cpu_space.cpp cpu_spectral.cpp dot_products.cpp
  host_buffer.cpp machine.cpp sieve.cpp simd.cpp change/cpu_change.cpp change/pair_sweep.cpp)
target_link_libraries(sounder_cpu PUBLIC sounder_compute PRIVATE hwy::hwy hwy::hwy_contrib TBB::tbb PkgConfig::FFTW)
# Sounder never unmasks floating-point traps, and selects vectorise only without them.
target_compile_options(sounder_cpu PRIVATE -fno-trapping-math $<$<CONFIG:Release>:-O3>)
# Its vectors are wider than registers, but cross no call: all that takes them is inlined.
set_source_files_properties(cpu_filters.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)
