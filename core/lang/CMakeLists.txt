add_library(sounder_lang STATIC)
sounder_folders(sounder_lang . builtins syntax)
target_link_libraries(sounder_lang PUBLIC sounder_data PRIVATE sounder_geo sounder_io)
