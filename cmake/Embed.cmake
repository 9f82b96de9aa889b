# sounder_embed(TARGET FUNCTION file...) compiles text files into TARGET, where
# `const std::vector<EmbeddedFile>& FUNCTION()` lists them by their paths from the project's root.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(sounder_embed target function)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE sources)
    add_custom_command(OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} "-DFILES=${ARGN}" -DOUTPUT=${output}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${sources} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
    target_sources(${target} PRIVATE ${output})
  endfunction()
  return()
endif()

set(code "#include \"core/base/embedded.h\"\nnamespace sounder {\n")
string(APPEND code "const std::vector<EmbeddedFile>& ${FUNCTION}() {\n")
string(APPEND code "  static const std::vector<EmbeddedFile> files{\n")
foreach(path IN LISTS FILES)
  file(READ ${path} text)
  string(APPEND code "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${code}};\n  return files;\n}\n}\n")
