# Finds MLIR and sets the flags that every target shares.

if(NOT MLIR_DIR AND DEFINED ENV{MLIR_DIR})
  set(MLIR_DIR "$ENV{MLIR_DIR}" CACHE PATH "The folder of MLIRConfig.cmake")
endif()
find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR
    "Ascend Transform needs MLIR 22, but ${MLIR_DIR} has ${LLVM_PACKAGE_VERSION}")
endif()
find_program(ASCEND_MLIR_OPT mlir-opt PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(ASCEND_LLVM_TBLGEN llvm-tblgen PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(ASCEND_MLIR_TBLGEN mlir-tblgen PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

# The system Python comes first: it is the one that has NumPy and libpython.
find_program(Python3_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Left alone, clang and clang-tidy take the system's GCC, which may not be the default one.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang AND NOT CMAKE_CXX_FLAGS MATCHES "--gcc-")
  execute_process(COMMAND g++ -print-libgcc-file-name
    OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(EXISTS "${libgcc}")
    cmake_path(GET libgcc PARENT_PATH gcc_dir)
    cmake_path(NORMAL_PATH gcc_dir)
    string(APPEND CMAKE_CXX_FLAGS " \"--gcc-install-dir=${gcc_dir}\"")
  endif()
endif()

include(CheckSourceCompiles)
check_source_compiles(CXX "#include <version>
  static_assert(_GLIBCXX_RELEASE >= 16);
  int main() {}" ASCEND_HAS_GCC_16_LIBRARY)
if(NOT ASCEND_HAS_GCC_16_LIBRARY)
  unset(ASCEND_HAS_GCC_16_LIBRARY CACHE)
  message(FATAL_ERROR "Ascend Transform needs the C++ library of GCC 16 or later. If that is not "
    "the default g++, add --gcc-install-dir=FOLDER to CMAKE_CXX_FLAGS")
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib ${LLVM_LIBRARY_DIR})
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(-Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers
  -ffunction-sections -fdata-sections -fno-semantic-interposition
  $<$<COMPILE_LANGUAGE:CXX>:-fvisibility-inlines-hidden>)
add_link_options(LINKER:--gc-sections)

find_program(ASCEND_LLD ld.lld PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
if(ASCEND_LLD AND CMAKE_CXX_COMPILER_ID MATCHES Clang)
  add_link_options(--ld-path=${ASCEND_LLD})
endif()

find_program(ASCEND_CCACHE ccache)
if(ASCEND_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # ccache declines precompiled headers without these settings.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_DEPEND=1
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    ${ASCEND_CCACHE})
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

# Cached, so that add_ascend_plugin sees them in a project that fetches this one.
set(ASCEND_COMPILER "${CMAKE_CXX_COMPILER}" CACHE INTERNAL "")
set(ASCEND_COMPILER_ID "${CMAKE_CXX_COMPILER_ID}" CACHE INTERNAL "")
