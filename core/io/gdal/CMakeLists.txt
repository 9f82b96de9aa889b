target_sources(sounder_io PRIVATE
  geotiff.cpp hdf4.cpp image_plane.cpp loader.cpp raster_field.cpp reader.cpp)
