# Debian builds HDF4 as "alt", without the old NetCDF interface. It comes with libgdal-dev.
find_path(HDF4_INCLUDE_DIR mfhdf.h PATH_SUFFIXES hdf)
find_library(HDF4_SD NAMES mfhdfalt mfhdf)
find_library(HDF4_BASE NAMES dfalt df)

sounder_test(gdal_tests SOURCES geotiff_test.cpp tiff_file.cpp LIBRARIES sounder_geo sounder_io)
if(TARGET sounder_gdal)
  add_dependencies(gdal_tests sounder_gdal)
  if(HDF4_INCLUDE_DIR AND HDF4_SD AND HDF4_BASE)
    target_sources(gdal_tests PRIVATE hdf4_test.cpp)
    target_include_directories(gdal_tests SYSTEM PRIVATE ${HDF4_INCLUDE_DIR})
    target_link_libraries(gdal_tests PRIVATE ${HDF4_SD} ${HDF4_BASE})
  endif()
endif()
