add_library(sounder_writers STATIC
  cell_table.cpp csv_text.cpp csv_writer.cpp envi_writer.cpp geotiff_writer.cpp grid_mapping.cpp
  mesh_writer.cpp netcdf_file.cpp netcdf_mapping.cpp netcdf_writer.cpp open_writer.cpp
  output_file.cpp raster_layout.cpp)
target_link_libraries(sounder_writers PUBLIC sounder_data PRIVATE sounder_geo sounder_io PkgConfig::NETCDF)
