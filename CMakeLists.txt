cmake_minimum_required(VERSION 4.4)

# Trait IDs are keyed on type names as the compiler spells them, so the plugin
# needs the compiler family that built libMLIR. Debian's is clang.
if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
  find_program(CMAKE_CXX_COMPILER NAMES clang++-22 clang++)
  find_program(CMAKE_C_COMPILER NAMES clang-22 clang)
endif()

project(AscendTransform VERSION 0.1.0 LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(lib/CMake/Toolchain.cmake)
include(lib/CMake/Sanitize.cmake)
include(lib/CMake/Generate.cmake)
include(lib/CMake/AddAscendPlugin.cmake)

add_subdirectory(include/ascend)
add_subdirectory(lib)
add_subdirectory(plugin)
include(lib/CMake/Install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(lib/CMake/Debian.cmake)
  add_subdirectory(docs/reference)
  enable_testing()
  add_subdirectory(test)
endif()
