find_package(nlohmann_json REQUIRED)

add_library(sounder_workspace STATIC)
sounder_folders(sounder_workspace .)
target_link_libraries(sounder_workspace PUBLIC sounder_change sounder_spectral
                      PRIVATE sounder_io sounder_writers nlohmann_json::nlohmann_json)
target_compile_options(sounder_workspace PRIVATE $<$<CONFIG:Release>:-O1>)
