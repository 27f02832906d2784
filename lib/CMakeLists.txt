# The one core library: a process never holds two copies of our dialects.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(AscendTransformCore SHARED ${sources})
add_library(AscendTransform::Core ALIAS AscendTransformCore)
set_target_properties(AscendTransformCore PROPERTIES EXPORT_NAME Core)
target_compile_features(AscendTransformCore INTERFACE cxx_std_23)
add_dependencies(AscendTransformCore AscendGenerated)

file(GLOB_RECURSE data CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.json *.mlir)
ascend_embed(${data})

target_include_directories(AscendTransformCore
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(AscendTransformCore SYSTEM
  PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
target_compile_options(AscendTransformCore PRIVATE -fno-exceptions -ffp-contract=off)
if(NOT LLVM_ENABLE_ASSERTIONS)
  # Without NDEBUG, the Transform headers call functions that such a libMLIR lacks.
  target_compile_definitions(AscendTransformCore PUBLIC NDEBUG)
endif()
target_precompile_headers(AscendTransformCore PRIVATE Support/Precompiled.h)

# Component targets such as MLIRIR are static: they would bring a second MLIR.
target_link_libraries(AscendTransformCore PUBLIC MLIR LLVM)
# libMLIR lacks mlir-c, so we export it. Its archives go by path for the same reason.
foreach(part IR Interfaces Transforms TransformDialect TransformDialectTransforms)
  target_link_libraries(AscendTransformCore PRIVATE
    "$<LINK_LIBRARY:WHOLE_ARCHIVE,${LLVM_LIBRARY_DIR}/libMLIRCAPI${part}.a>")
endforeach()
target_link_options(AscendTransformCore PRIVATE LINKER:-z,defs LINKER:-Bsymbolic-functions
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
set_property(TARGET AscendTransformCore PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)

# The simulator's inner loops are vectorized in every build type.
set_source_files_properties(Simulator/Numbers.cpp Simulator/Ops/Cube.cpp Simulator/Ops/Elementwise.cpp
  PROPERTIES COMPILE_OPTIONS "-O2;-fno-math-errno" SKIP_PRECOMPILE_HEADERS ON)
