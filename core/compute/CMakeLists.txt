add_library(sounder_compute STATIC)
sounder_folders(sounder_compute . arrays filters)
target_link_libraries(sounder_compute PUBLIC sounder_lang PRIVATE sounder_geo)
