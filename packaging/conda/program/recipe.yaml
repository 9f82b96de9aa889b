# The program as a conda package, for rattler-build. On a Linux that isn't Debian 12, ./dev builds
# with the same requirements: it reads each line of those three lists.

package:
  name: sounder
  version: ${{ env.get("SOUNDER_VERSION") }}

source:
  path: ../../..

build:
  script:
    - mkdir -p "$PREFIX/share/ferret-vis"
    - cmake -DTO="$PREFIX/share/ferret-vis/data" -P packaging/conda/fetch_samples.cmake
    # Finished code for Turing to Hopper, since a driver finishes PTX only if it is as new as the
    # toolkit. Later cards have such drivers.
    - >-
      cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF
      -DCMAKE_CUDA_ARCHITECTURES="75-real;80-real;90"
      -DSOUNDER_SAMPLES="$PREFIX/share/ferret-vis/data"
      -DSOUNDER_COASTLINES="$PREFIX/share/gshhg-gmt"
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build --strip
  dynamic_linking:
    overdepending_behavior: ignore

requirements:
  build:
    - gxx_linux-64 14.*
    - sysroot_linux-64 2.28.*
    - cuda-nvcc 12.9.*
    - cmake
    - ninja
    - pkg-config
    - mold
    - ccache
  host:
    - cuda-version 12.9.*
    - cuda-cudart-dev
    - cuda-cudart-static
    - cuda-driver-dev
    - cuda-nvrtc-dev
    - libcufft-dev
    - qt6-main 6.11.*
    - vtk-base 9.6.*
    # VTK's files for CMake look for these, though Sounder uses none of them.
    - vtk-io-ffmpeg
    - expat
    - liblzma-devel
    - imgui
    - fontconfig
    - libgl-devel
    - libglx-devel
    - libegl-devel
    - libopengl-devel
    - libhwy
    - tbb-devel
    - fftw
    - eigen
    - fmt
    - cli11
    - nlohmann_json
    - libboost-headers
    - libnetcdf * nompi*
    - hdf5 1.14.* nompi*
    - libdeflate
    - zstd
    - zlib
    - blosc
    - lz4-c
    - libzip
    - pugixml
    - icu
    - udunits2
    - proj
    - eccodes
    - libgdal-core 3.12.*
    - openmpi
  run:
    - udunits2
    - eccodes
    - libgdal-hdf4 3.12.*
    - libgdal-jp2openjpeg 3.12.*
    # PROJ takes any sqlite, but old ones overwrite libsqlite's library with one that GDAL can't use.
    - sqlite >=3.40
    - gshhg-gmt
    - font-ttf-dejavu
  ignore_run_exports:
    from_package: [vtk-io-ffmpeg, expat, liblzma-devel]

tests:
  - script:
      - sounder render "$(sounder --samples)/levitus_climatology.cdf" --var TEMP --out map.pdf
      - sounder eval "$(sounder --samples)/etopo60.cdf" --expr ROSE --out relief.tif
  - package_contents:
      files:
        - lib/sounder/libsounder_gdal.so
        - lib/sounder/libsounder_grib.so
        - lib/sounder/libsounder_mpi.so
        - lib/sounder/libsounder_proj.so

about:
  summary: Explore large gridded data in linked views
  license: MIT
  license_file:
    - LICENSE
    - resources/colormaps/NOTICE
