add_library(AscendTransform MODULE Plugin.cpp)
set_target_properties(AscendTransform PROPERTIES PREFIX "")
target_compile_definitions(AscendTransform PRIVATE ASCEND_VERSION="${PROJECT_VERSION}")
target_link_libraries(AscendTransform PRIVATE AscendTransformCore)
target_link_options(AscendTransform PRIVATE LINKER:-z,defs)

configure_file(ascend-opt.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ascend-opt @ONLY)
