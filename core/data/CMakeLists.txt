find_library(UDUNITS_LIBRARY udunits2 REQUIRED)
find_package(TBB REQUIRED)

add_library(sounder_data STATIC)
sounder_folders(sounder_data .)
sounder_embed(sounder_data color_tables resources/colormaps/cmocean.txt resources/colormaps/crameri.txt)
target_link_libraries(sounder_data PUBLIC sounder_base PRIVATE ${UDUNITS_LIBRARY} TBB::tbb)

# Every cell of a derived field goes through these loops, which -O2 leaves scalar.
set_source_files_properties(formula.cpp repeated.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-trapping-math>" SKIP_PRECOMPILE_HEADERS ON)
