# ASCEND_SANITIZE builds with AddressSanitizer and UBSan, for `./run test --sanitize`.

option(ASCEND_SANITIZE "Build with AddressSanitizer and UBSan; any error is fatal" OFF)
if(NOT ASCEND_SANITIZE)
  return()
endif()

# mlir-opt and Python are not instrumented, so lit preloads the runtime into them. It looks up
# __cxa_throw when it starts, which is before Python would load the C++ library.
set(ASCEND_SANITIZER_PRELOAD)
separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
foreach(name libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so libstdc++.so.6)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} ${flags} -print-file-name=${name}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  if(NOT EXISTS ${path})
    message(FATAL_ERROR "ASCEND_SANITIZE needs clang and its ${name} (libclang-rt-22-dev)")
  endif()
  list(APPEND ASCEND_SANITIZER_PRELOAD ${path})
endforeach()

# Unoptimized, the simulator is too slow for the suite. Outlined checks compile faster.
set(CMAKE_C_FLAGS_RELEASE "-O1 -gline-tables-only -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")
add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
  -fsanitize-address-outline-instrumentation -fsanitize-address-use-after-return=never
  -fno-sanitize=vptr,function,alignment,null)
add_link_options(-fsanitize=address,undefined -shared-libsan)
