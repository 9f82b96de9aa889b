add_library(sounder_compute STATIC)
sounder_folders(sounder_compute . arrays drag filters regrid)
target_link_libraries(sounder_compute PUBLIC sounder_lang PRIVATE sounder_geo)
