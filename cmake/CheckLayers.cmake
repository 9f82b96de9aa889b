# Fails on an include that goes the wrong way, and on code that would be compiled or linked wrongly.
# Run with cmake -P.

cmake_minimum_required(VERSION 3.25)
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)

# forbid(FOLDERS PATTERN): no file in those folders includes a path that starts so.
function(forbid folders pattern)
  foreach(folder IN LISTS folders)
    file(GLOB_RECURSE files RELATIVE ${root} ${root}/${folder}/*)
    foreach(file IN LISTS files)
      file(STRINGS ${root}/${file} lines REGEX "^#include [<\"](${pattern})")
      foreach(line IN LISTS lines)
        message(SEND_ERROR "${file} may not have ${line}")
      endforeach()
    endforeach()
  endforeach()
endfunction()

set(windowing "Q[A-Z]|vtk|imgui|GL/")
set(cuda "cuda|nvrtc")
forbid("core;plugins" "app/|gpu/|views/|tests/|${windowing}|${cuda}")
forbid(gpu "app/|views/|tests/|Q[A-Z]|vtk")
forbid(views "app/|gpu/|tests/|core/cpu/|${cuda}")
forbid(views/figure "views/(draw|widget)/|${windowing}")
forbid(views/stage "views/(draw|widget)/|Q[A-Z]")
forbid(app "tests/|vtk|${cuda}")
forbid("app;core;gpu;views" "plugins/|gdal|ogr_|cpl_|mpi\\.h")

# Within core, each folder knows only those before it.
set(layers base kernel data "io geo" lang compute state spectral change cpu
           "analysis workspace" cluster)
while(layers)
  list(POP_FRONT layers layer)
  string(REGEX REPLACE "[; ]" "|" later "${layers}")
  string(REGEX REPLACE "([a-z]+) ?" "core/\\1;" folders "${layer}")
  list(REMOVE_ITEM folders "")
  forbid("${folders}" "core/(${later})/")
endwhile()

# See core/compute/task.h.
file(GLOB_RECURSE files RELATIVE ${root} ${root}/app/* ${root}/core/* ${root}/views/*)
foreach(file IN LISTS files)
  file(STRINGS ${root}/${file} lines REGEX "{([^ }][^}]*)?co_await")
  if(lines)
    message(SEND_ERROR "${file} awaits within braces that initialise: ${lines}")
  endif()
endforeach()

# Readers fill a geometry in, and the cluster sends it. All others ask Ground or Vertical.
file(GLOB_RECURSE files RELATIVE ${root} ${root}/app/* ${root}/core/* ${root}/gpu/* ${root}/views/*)
list(FILTER files EXCLUDE REGEX "^core/(data|geo|io|cluster)/")
file(GLOB writers RELATIVE ${root} ${root}/core/io/writers/*)
foreach(file IN LISTS files writers)
  file(STRINGS ${root}/${file} lines REGEX "geometry\\.(longitude|latitude|depth|projection|corner_)[^=]*$")
  if(lines)
    message(SEND_ERROR "${file} reads a geometry itself: ${lines}")
  endif()
endforeach()

# The linker would silently mix up the members of two classes of one name.
file(GLOB_RECURSE files RELATIVE ${root} ${root}/app/*.h ${root}/core/*.h ${root}/gpu/*.h ${root}/views/*.h)
foreach(file IN LISTS files)
  file(STRINGS ${root}/${file} lines REGEX "^(namespace|struct|class) [A-Za-z0-9:]+( final)?( : .*)? {$")
  foreach(line IN LISTS lines)
    string(REGEX MATCH "^([a-z]+) ([A-Za-z0-9:]+)" ignored "${line}")
    if(CMAKE_MATCH_1 STREQUAL namespace)
      set(space ${CMAKE_MATCH_2})
    elseif(DEFINED "home_${space}::${CMAKE_MATCH_2}")
      message(SEND_ERROR "${space}::${CMAKE_MATCH_2} is defined twice, the second time in ${file}")
    else()
      set("home_${space}::${CMAKE_MATCH_2}" ${file})
    endif()
  endforeach()
endforeach()
