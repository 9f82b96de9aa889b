pkg_check_modules(PROJ REQUIRED IMPORTED_TARGET proj>=8.2)

add_library(sounder_proj MODULE definition.cpp module.cpp transformation.cpp)
target_link_libraries(sounder_proj PRIVATE PkgConfig::PROJ ${CMAKE_DL_LIBS})
set_target_properties(sounder_proj PROPERTIES CXX_VISIBILITY_PRESET hidden)
install(TARGETS sounder_proj LIBRARY DESTINATION lib/sounder)

# Whatever can open a projected file needs it.
add_dependencies(sounder_geo sounder_proj)
