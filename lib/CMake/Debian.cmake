# `cpack` builds a .deb: the install tree under /opt, where find_package looks,
# and links to it from /usr.

set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ascend-transform)
set(CPACK_PACKAGE_CONTACT "The Ascend Transform developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Schedules, checks and simulates Ascend kernels in mlir-opt")
set(CPACK_PACKAGE_DESCRIPTION "A Transform dialect plugin for MLIR ${llvm} that turns a sequential
pyasc or linalg kernel into pipelined, correctly synchronized Ascend C.")
set(CPACK_PACKAGING_INSTALL_PREFIX /opt/AscendTransform)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLinks.cmake)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

# dpkg-shlibdeps finds the libraries. It misses libLLVM, mlir-opt, NumPy, and that the
# native Python module loads into one minor version only.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
math(EXPR next_minor "${Python3_VERSION_MINOR} + 1")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "mlir-${llvm}-tools, libllvm${llvm}, python3-numpy, \
python3 (>= 3.${Python3_VERSION_MINOR}), python3 (<< 3.${next_minor})")
# lit and FileCheck; then what a C++ plugin needs.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS llvm-${llvm}-tools)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libmlir-${llvm}-dev, llvm-${llvm}-dev, clang-${llvm}")

include(CPack)
