# Debian's pkg-config file for it names folders that don't exist.
find_library(ECCODES_LIBRARY eccodes REQUIRED)
find_path(ECCODES_INCLUDE_DIR eccodes.h REQUIRED)

add_library(sounder_grib MODULE module.cpp)
target_include_directories(sounder_grib SYSTEM PRIVATE ${ECCODES_INCLUDE_DIR})
target_link_libraries(sounder_grib PRIVATE ${ECCODES_LIBRARY})
set_target_properties(sounder_grib PROPERTIES CXX_VISIBILITY_PRESET hidden)
install(TARGETS sounder_grib LIBRARY DESTINATION lib/sounder)

# Whatever can open a file needs it.
add_dependencies(sounder_io sounder_grib)
