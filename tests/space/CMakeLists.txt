# VTK's readers are the reference for the mesh files.
find_package(VTK 9.1 REQUIRED COMPONENTS IOPLY IOXML)
sounder_test(space_tests SOURCES ../compute/backend_test.cpp
  LIBRARIES sounder_figures sounder_stage sounder_writers sounder_cpu sounder_gpu VTK::IOPLY VTK::IOXML)
