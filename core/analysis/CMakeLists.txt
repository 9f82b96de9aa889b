find_package(nlohmann_json REQUIRED)

add_library(sounder_analysis STATIC)
sounder_folders(sounder_analysis . correlation)
target_link_libraries(sounder_analysis PUBLIC sounder_state sounder_geo PRIVATE sounder_writers)
target_link_libraries(sounder_analysis PRIVATE nlohmann_json::nlohmann_json)
