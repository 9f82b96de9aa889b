pkg_check_modules(UDUNITS REQUIRED IMPORTED_TARGET udunits)
find_package(TBB REQUIRED)

add_library(sounder_data STATIC)
sounder_folders(sounder_data .)
sounder_embed(sounder_data color_tables resources/colormaps/cmocean.txt resources/colormaps/crameri.txt)
target_link_libraries(sounder_data PUBLIC sounder_base PRIVATE PkgConfig::UDUNITS TBB::tbb)

# Every cell of a derived field goes through these loops, which -O2 leaves scalar.
set_source_files_properties(formula.cpp repeated.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-trapping-math>" SKIP_PRECOMPILE_HEADERS ON)
