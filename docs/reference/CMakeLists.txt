# `cmake --build build --target reference` rewrites the pages of this folder.
set(includes ${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
list(TRANSFORM includes PREPEND -I)
add_custom_target(reference
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/generate.py
    --tblgen ${ASCEND_LLVM_TBLGEN} ${includes} ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)
