# Dialect

# Interfaces
ascend_tablegen(Interfaces/MachineOpInterface.td
  .h.inc -gen-op-interface-decls .cpp.inc -gen-op-interface-defs)

# TransformOps: every *Ops.td is one group of ops.
ascend_tablegen(TransformOps/HandleTypes.td .h.inc -gen-typedef-decls .cpp.inc -gen-typedef-defs)
file(GLOB groups CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} TransformOps/*Ops.td)
foreach(group IN LISTS groups)
  ascend_tablegen_ops(${group})
endforeach()

# Passes
ascend_tablegen(Passes/Passes.td .h.inc "-gen-pass-decls -name=Ascend")

get_directory_property(generated ASCEND_GENERATED)
add_custom_target(AscendGenerated DEPENDS ${generated})
