find_package(TBB REQUIRED)

add_library(sounder_geo STATIC
  axis_cells.cpp cell_locator.cpp coastlines.cpp corners.cpp geographic.cpp
  graticule.cpp map_locator.cpp map_pen.cpp measure.cpp mesh.cpp plane_locator.cpp projection.cpp
  projected_locator.cpp shore_file.cpp units.cpp weights.cpp)
target_link_libraries(sounder_geo PUBLIC sounder_data PRIVATE sounder_io TBB::tbb PkgConfig::NETCDF)
