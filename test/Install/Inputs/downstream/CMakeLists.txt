cmake_minimum_required(VERSION 4.4)
project(Downstream LANGUAGES CXX)

if(ASCEND_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(AscendTransform GIT_REPOSITORY ${ASCEND_GIT_URL} GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(AscendTransform)
else()
  find_package(AscendTransform 0.1 REQUIRED)
endif()

add_ascend_plugin(ChipName ChipName.cpp ChipNameOps.td)

add_custom_target(kernel ALL
  COMMAND AscendTransform::ascend-opt ${KERNEL} --ascend-auto-schedule
    --ascend-emit=output=kernel.cpp -o finished.mlir
  DEPENDS AscendTransform::ascend-opt VERBATIM)
