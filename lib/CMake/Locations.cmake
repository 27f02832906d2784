# Tells a downstream project where the files that are not libraries lie. The
# build tree and an install have the same layout under <prefix>.
function(ascend_declare_locations prefix)
  get_filename_component(prefix "${prefix}" ABSOLUTE)
  if(NOT TARGET AscendTransform::ascend-opt)
    add_executable(AscendTransform::ascend-opt IMPORTED GLOBAL)
    set_target_properties(AscendTransform::ascend-opt
      PROPERTIES IMPORTED_LOCATION "${prefix}/bin/ascend-opt")
  endif()
  set(AscendTransform_LIT_CONFIG "${prefix}/share/ascend-transform/lit.cfg.py" CACHE INTERNAL "")
  set(AscendTransform_PYTHON_DIR "${prefix}/python" CACHE INTERNAL "")
endfunction()
