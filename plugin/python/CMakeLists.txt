# The package is laid out in python/ascend_transform. Its pure part needs no compiler.
set(package ${PROJECT_BINARY_DIR}/python/ascend_transform)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/ascend_transform
  ascend_transform/*.py ascend_transform/*.pyi ascend_transform/py.typed)
set(outputs)
foreach(file IN LISTS files)
  add_custom_command(OUTPUT ${package}/${file} DEPENDS ascend_transform/${file}
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/ascend_transform/${file} ${package}/${file}
    COMMENT "Copying ${file}" VERBATIM)
  list(APPEND outputs ${package}/${file})
endforeach()

# The methods for the built-in steps, and the enums, come from the TableGen records.
find_program(ASCEND_LLVM_TBLGEN llvm-tblgen PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
file(GLOB records CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/ascend/TransformOps/*.td)
list(APPEND records ${PROJECT_SOURCE_DIR}/include/ascend/Dialect/AscendC/AscendCEnums.td)
add_custom_command(OUTPUT ${package}/_steps.py ${package}/enums.py DEPENDS generate.py ${records}
  COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${records}
    --tblgen ${ASCEND_LLVM_TBLGEN} --output ${package}
    --include ${PROJECT_SOURCE_DIR}/include ${MLIR_INCLUDE_DIRS}
  COMMENT "Generating the Python steps and enums" VERBATIM)
list(APPEND outputs ${package}/_steps.py ${package}/enums.py)

# Compiling on every start would take as long as mlir-opt's whole run.
add_custom_command(OUTPUT compiled.stamp DEPENDS ${outputs}
  COMMAND ${Python3_EXECUTABLE} -m compileall -q --invalidation-mode checked-hash ${package}
  COMMAND ${CMAKE_COMMAND} -E touch compiled.stamp
  COMMENT "Compiling the Python package" VERBATIM)
add_custom_target(AscendPythonPackage ALL DEPENDS compiled.stamp)

find_package(Python3 QUIET COMPONENTS Interpreter Development.Module Development.Embed)
find_path(ASCEND_PYBIND11_INCLUDE_DIR pybind11/pybind11.h)
if(NOT Python3_FOUND OR NOT ASCEND_PYBIND11_INCLUDE_DIR)
  message(STATUS "Python's headers or pybind11 are missing: AscendTransformPython.so is left out")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
Python3_add_library(AscendPythonNative MODULE WITH_SOABI ${sources})
set_target_properties(AscendPythonNative PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH "$ORIGIN/../../lib;${LLVM_LIBRARY_DIR}")
target_include_directories(AscendPythonNative SYSTEM PRIVATE ${ASCEND_PYBIND11_INCLUDE_DIR})
target_precompile_headers(AscendPythonNative PRIVATE <pybind11/pybind11.h> <pybind11/stl.h>)
target_link_libraries(AscendPythonNative PRIVATE AscendTransformCore)

add_ascend_plugin(AscendTransformPython ../Plugin.cpp Embed.cpp)
target_compile_definitions(AscendTransformPython PRIVATE
  ASCEND_VERSION="${PROJECT_VERSION}" ASCEND_PYTHON="${Python3_EXECUTABLE}")
target_link_libraries(AscendTransformPython PRIVATE Python3::Python)
add_dependencies(AscendTransformPython AscendPythonNative AscendPythonPackage)
