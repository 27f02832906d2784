# The install tree and the CMake package. An install mirrors the build tree, and
# its parts find each other by relative paths, so it can be moved.

include(CMakePackageConfigHelpers)
include(${CMAKE_CURRENT_LIST_DIR}/Locations.cmake)

set(package lib/cmake/AscendTransform)
set(share share/ascend-transform)

configure_file(${CMAKE_CURRENT_LIST_DIR}/AscendTransformConfig.cmake.in
  ${package}/AscendTransformConfig.cmake @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/AscendTransformConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
foreach(module AddAscendPlugin Generate Locations)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${module}.cmake ${package}/${module}.cmake COPYONLY)
endforeach()
export(TARGETS AscendTransformCore NAMESPACE AscendTransform::
  FILE ${package}/AscendTransformTargets.cmake)

file(GLOB schedules CONFIGURE_DEPENDS lib/Schedules/*.mlir)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${schedules})
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/${share}/schedules)
file(COPY ${schedules} DESTINATION ${PROJECT_BINARY_DIR}/${share}/schedules)

# For a project that fetches this one.
ascend_declare_locations(${PROJECT_BINARY_DIR})
add_dependencies(AscendTransform::ascend-opt AscendTransform)

install(TARGETS AscendTransformCore EXPORT AscendTransformTargets
  DESTINATION lib INCLUDES DESTINATION include)
install(TARGETS AscendTransform DESTINATION lib)
install(TARGETS ascend-lsp DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/python DESTINATION . PATTERN *.so EXCLUDE)
if(TARGET AscendTransformPython)
  install(TARGETS AscendTransformPython DESTINATION lib)
  install(TARGETS AscendPythonNative DESTINATION python/ascend_transform)
endif()
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/ascend-opt DESTINATION bin)
install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ DESTINATION include
  FILES_MATCHING PATTERN *.h PATTERN *.td PATTERN *.h.inc PATTERN CMakeFiles EXCLUDE)
install(EXPORT AscendTransformTargets NAMESPACE AscendTransform:: DESTINATION ${package})
install(DIRECTORY ${PROJECT_BINARY_DIR}/${package}/ DESTINATION ${package}
  PATTERN AscendTransformTargets.cmake EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/${share}/lit.cfg.py LICENSE DESTINATION ${share})
install(FILES ${schedules} DESTINATION ${share}/schedules)
