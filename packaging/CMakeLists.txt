# What `cmake --install` puts in place, and the Debian package of it.

include(GNUInstallDirs)
set(share ${CMAKE_INSTALL_DATADIR})

# The program finds these folders beside itself here, and in ../share/sounder once installed.
set(SOUNDER_SAMPLES /usr/share/ferret-vis/data CACHE PATH "The folder of Ferret's data sets")
set(SOUNDER_COASTLINES /usr/share/gmt-gshhg CACHE PATH "The folder of GSHHG's binned files")
file(CREATE_LINK ${SOUNDER_SAMPLES} ${PROJECT_BINARY_DIR}/samples SYMBOLIC)
file(CREATE_LINK ${SOUNDER_COASTLINES} ${PROJECT_BINARY_DIR}/coastlines SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/samples ${PROJECT_BINARY_DIR}/coastlines
        DESTINATION share/sounder)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/manual)
foreach(part README.md CHANGELOG.md docs)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${part} ${PROJECT_BINARY_DIR}/manual/${part} SYMBOLIC)
endforeach()

install(TARGETS sounder RUNTIME DESTINATION bin)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
        DESTINATION share/sounder/manual)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_BINARY_DIR}/manual/practice
        DESTINATION share/sounder/manual)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/resources/examples ${PROJECT_SOURCE_DIR}/cluster
        DESTINATION share/sounder PATTERN __pycache__ EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${share}/doc/sounder RENAME copyright)
install(FILES ${PROJECT_SOURCE_DIR}/resources/colormaps/NOTICE DESTINATION ${share}/doc/sounder)
install(FILES sounder.desktop DESTINATION ${share}/applications)
install(FILES sounder.xml DESTINATION ${share}/mime/packages)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/sounder.svg
        DESTINATION ${share}/icons/hicolor/scalable/apps)

# The program prints its own man page and completions.
set(generated)
foreach(entry man:man/man1/sounder.1.gz bash:bash-completion/completions/sounder
              zsh:zsh/vendor-completions/_sounder fish:fish/vendor_completions.d/sounder.fish)
  string(REPLACE ":" ";" entry ${entry})
  list(POP_FRONT entry kind path)
  cmake_path(GET path FILENAME name)
  cmake_path(GET path PARENT_PATH folder)
  set(made ${CMAKE_CURRENT_BINARY_DIR}/reference.${kind})
  set(print "\"$0\" --generate ${kind} >\"$1\"")
  if(kind STREQUAL man)
    string(APPEND print " && gzip -9nf \"$1\" && mv \"$1.gz\" \"$1\"")
  endif()
  add_custom_command(OUTPUT ${made} DEPENDS sounder VERBATIM
                     COMMAND sh -c "${print}" $<TARGET_FILE:sounder> ${made})
  list(APPEND generated ${made})
  install(FILES ${made} DESTINATION ${share}/${folder} RENAME ${name})
endforeach()
add_custom_target(reference ALL DEPENDS ${generated})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME sounder)
set(CPACK_PACKAGE_CONTACT "The Sounder project <sounder@example.org>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "explore large gridded data in linked views")
set(CPACK_PACKAGE_DESCRIPTION "Opens NetCDF, Zarr, GRIB, ENVI and GeoTIFF files from ocean models and remote
sensing. A lasso in one view lights those cells in maps, isosurfaces,
histograms and spectra. It computes with CUDA where NVIDIA's driver and
NVRTC are installed, and on the CPU everywhere else.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# The libraries that are linked are found by dpkg-shlibdeps; packages.txt names the rest.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS packages.txt)
foreach(relation depends recommends suggests)
  file(STRINGS packages.txt lines REGEX "^${relation} ")
  list(TRANSFORM lines REPLACE "^${relation} " "")
  string(REGEX REPLACE "[; ]" ", " lines "${lines}")
  string(TOUPPER ${relation} relation)
  set(CPACK_DEBIAN_PACKAGE_${relation} "${lines}")
endforeach()
include(CPack)
