if(SOUNDER_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc PATHS /usr/local/cuda/bin)
  # A fused kernel's arguments can exceed the 4,096 bytes that 12.0 allows.
  find_package(CUDAToolkit 12.1 QUIET)
endif()

if(NOT (SOUNDER_CUDA AND CMAKE_CUDA_COMPILER AND CUDAToolkit_FOUND))
  message(STATUS "Building without CUDA, which needs version 12.1 or later of the toolkit")
  add_library(sounder_gpu STATIC absent.cpp)
  target_link_libraries(sounder_gpu PUBLIC sounder_compute)
  return()
endif()

# The heavy kernels are compiled at run time for the GPU at hand. For the small ones here, PTX
# that the driver finishes serves every card from Turing on.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real CACHE STRING "CUDA architectures")
endif()
set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)
set(SOUNDER_HAS_CUDA ON PARENT_SCOPE)

add_library(sounder_gpu STATIC
  cuda_backend.cpp cuda_scan.cpp device.cpp device_buffer.cpp kernel_source.cpp lasso.cu
  loaded_library.cpp margin.cu nvrtc.cpp paint.cu scan_kernels.cpp space.cpp space_counts.cu
  space_steps.cu summarize.cu uploader.cpp arrays/cuda_arrays.cpp arrays/sort.cu arrays/step.cu
  change/cuda_change.cpp change/examine.cu change/paths.cu change/regions.cu change/trend.cu
  correlation/cuda_correlation.cpp correlation/cuda_fourier.cpp correlation/line_step.cu
  drag/bins.cu drag/cuda_bundles.cpp drag/index.cu drag/moments.cu drag/sweep.cu filters/stencil.cu
  correlation/few_products.cu correlation/float_products.cu correlation/origins.cu
  correlation/products.cu correlation/ranks.cu
  interop/shared.cpp spectral/class_sums.cu spectral/cuda_spectral.cpp spectral/distances.cu
  spectral/pixel_step.cu spectral/products.cu)
# The static runtime looks for the driver only when called, so the program starts without one.
target_link_libraries(sounder_gpu PUBLIC sounder_compute CUDA::cudart_static ${CMAKE_DL_LIBS})
target_compile_definitions(sounder_gpu PRIVATE SOUNDER_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
target_compile_options(sounder_gpu PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>)
sounder_embed(sounder_gpu device_headers
  core/kernel/addressing.h core/kernel/bins.h core/kernel/float_moments.h core/kernel/float_pair.h
  core/kernel/lasso.h core/kernel/lookup.h core/kernel/moments.h
  core/kernel/ops.h core/kernel/shared.h
  gpu/device/arguments.h gpu/device/bins.cuh gpu/device/moments.cuh gpu/device/scan.cuh)
