find_program(ASCEND_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR})
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_test(NAME lit COMMAND ${Python3_EXECUTABLE} ${ASCEND_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})
