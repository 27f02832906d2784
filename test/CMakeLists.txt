find_program(ASCEND_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_test(NAME lit COMMAND ${Python3_EXECUTABLE} ${ASCEND_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})

# The tests compile these themselves. The targets put them in compile_commands.json, for clang-tidy.
file(GLOB extensions ${PROJECT_SOURCE_DIR}/docs/examples/c/*.c Scripting/C/Inputs/*.c)
add_library(AscendCExtensions OBJECT EXCLUDE_FROM_ALL ${extensions})
target_link_libraries(AscendCExtensions PRIVATE AscendTransformCore)
