pkg_check_modules(UDUNITS REQUIRED IMPORTED_TARGET udunits)

add_library(sounder_data STATIC)
sounder_folders(sounder_data .)
target_link_libraries(sounder_data PUBLIC sounder_base PRIVATE PkgConfig::UDUNITS)
