# Generated sources. Each lands in the build tree at its source's own path.

# ascend_tablegen(<File.td> <suffix> "<generator flags>" ...)
# Writes File<suffix> for each pair of a suffix and its flags.
function(ascend_tablegen source)
  cmake_path(REMOVE_EXTENSION source OUTPUT_VARIABLE stem)
  cmake_path(GET source PARENT_PATH folder)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  set(includes $<TARGET_PROPERTY:AscendTransform::Core,INTERFACE_INCLUDE_DIRECTORIES>)
  set(includes "-I$<JOIN:${includes};${CMAKE_CURRENT_SOURCE_DIR},;-I>")
  while(ARGN)
    list(POP_FRONT ARGN suffix flags)
    separate_arguments(flags)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem}${suffix})
    add_custom_command(OUTPUT ${output}
      COMMAND ${ASCEND_MLIR_TBLGEN} ${flags} "${includes}" ${CMAKE_CURRENT_SOURCE_DIR}/${source}
        --write-if-changed -o ${output} -d ${output}.d
      DEPENDS ${source} DEPFILE ${output}.d
      COMMENT "Generating ${stem}${suffix}" COMMAND_EXPAND_LISTS VERBATIM)
    set_property(DIRECTORY APPEND PROPERTY ASCEND_GENERATED ${output})
  endwhile()
endfunction()

function(ascend_tablegen_ops source)
  ascend_tablegen(${source} .h.inc -gen-op-decls .cpp.inc -gen-op-defs)
endfunction()

# ascend_embed(<file>...) writes <file>.inc, the file as a string literal.
function(ascend_embed)
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    file(CONFIGURE OUTPUT ${file}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  endforeach()
endfunction()
