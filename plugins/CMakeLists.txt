add_subdirectory(grib)
add_subdirectory(mpi)
add_subdirectory(proj)

option(SOUNDER_GDAL "Build the plug-in for GeoTIFF and HDF4 if GDAL is found" ON)

if(SOUNDER_GDAL)
  pkg_check_modules(GDAL IMPORTED_TARGET gdal>=3.5)
endif()
if(NOT SOUNDER_GDAL OR NOT GDAL_FOUND)
  message(STATUS "Building without GDAL: no GeoTIFF or HDF4")
  return()
endif()

add_library(sounder_gdal MODULE gdal/classes.cpp gdal/module.cpp gdal/offline.cpp gdal/place.cpp
            gdal/raster.cpp gdal/vectors.cpp)
target_link_libraries(sounder_gdal PRIVATE PkgConfig::GDAL ${CMAKE_DL_LIBS})
set_target_properties(sounder_gdal PROPERTIES CXX_VISIBILITY_PRESET hidden)
install(TARGETS sounder_gdal LIBRARY DESTINATION lib/sounder)
