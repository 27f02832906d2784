add_ascend_plugin(AscendTransform Plugin.cpp)
target_compile_definitions(AscendTransform PRIVATE ASCEND_VERSION="${PROJECT_VERSION}")

add_executable(ascend-lsp ascend-lsp.cpp)
target_link_libraries(ascend-lsp PRIVATE AscendTransformCore)

# ascend-opt needs to know which of mlir-opt's flags are passes.
execute_process(COMMAND ${ASCEND_MLIR_OPT} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n      --[^ ]+" ASCEND_UPSTREAM_PASSES "${help}")
list(TRANSFORM ASCEND_UPSTREAM_PASSES REPLACE "^\n *--" "")
list(JOIN ASCEND_UPSTREAM_PASSES " " ASCEND_UPSTREAM_PASSES)
configure_file(ascend-opt.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/ascend-opt @ONLY)

configure_file(lit.cfg.py.in ${PROJECT_BINARY_DIR}/share/ascend-transform/lit.cfg.py @ONLY)

add_subdirectory(python)
