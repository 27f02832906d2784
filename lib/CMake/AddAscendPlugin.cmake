# add_ascend_plugin(<name> <source>...)
# Builds <name>.so, for --load-dialect-plugin, on the one core library. A source
# Ops.td gives Ops.h.inc and Ops.cpp.inc, which the other sources can include.
function(add_ascend_plugin name)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL ASCEND_COMPILER_ID)
    message(FATAL_ERROR "${name} needs ${ASCEND_COMPILER_ID}, which built MLIR and Ascend "
      "Transform: built by ${CMAKE_CXX_COMPILER_ID}, its ops would silently lose their traits. "
      "Configure a new build folder with -DCMAKE_CXX_COMPILER=${ASCEND_COMPILER}")
  endif()

  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET default)
  target_link_libraries(${name} PRIVATE AscendTransform::Core)
  target_link_options(${name} PRIVATE LINKER:-z,defs)

  list(FILTER ARGN INCLUDE REGEX "\\.td$")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(RELATIVE_PATH source)
    ascend_tablegen_ops(${source})
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${source})
    cmake_path(REMOVE_EXTENSION stem)
    cmake_path(GET stem PARENT_PATH folder)
    target_sources(${name} PRIVATE ${stem}.h.inc ${stem}.cpp.inc)
    target_include_directories(${name} SYSTEM PRIVATE ${folder})
  endforeach()
endfunction()
