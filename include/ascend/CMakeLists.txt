# Dialect
ascend_tablegen(Dialect/AscendC/AscendCDialect.td
  .h.inc -gen-dialect-decls .cpp.inc -gen-dialect-defs)
ascend_tablegen(Dialect/AscendC/AscendCEnums.td .h.inc -gen-enum-decls .cpp.inc -gen-enum-defs)
ascend_tablegen(Dialect/AscendC/AscendCAttrs.td
  .h.inc -gen-attrdef-decls .cpp.inc -gen-attrdef-defs)
ascend_tablegen(Dialect/AscendC/AscendCTypes.td
  .h.inc -gen-typedef-decls .cpp.inc -gen-typedef-defs)
foreach(group Copy Cube Elementwise Library Matmul Queue Sync System Tensor Vector)
  ascend_tablegen_ops(Dialect/AscendC/${group}Ops.td)
endforeach()
ascend_tablegen(Dialect/EmitAsc/EmitAsc.td
  .h.inc -gen-op-decls .cpp.inc -gen-op-defs
  Dialect.h.inc -gen-dialect-decls Dialect.cpp.inc -gen-dialect-defs
  Enums.h.inc -gen-enum-decls Enums.cpp.inc -gen-enum-defs
  Attrs.h.inc -gen-attrdef-decls Attrs.cpp.inc -gen-attrdef-defs
  Types.h.inc -gen-typedef-decls Types.cpp.inc -gen-typedef-defs)

ascend_tablegen(Dialect/Ascend/AscendOps.td
  .h.inc -gen-op-decls .cpp.inc -gen-op-defs
  Dialect.h.inc "-gen-dialect-decls -dialect=ascend" Dialect.cpp.inc "-gen-dialect-defs -dialect=ascend")

# Interfaces
ascend_tablegen(Interfaces/MachineOpInterface.td
  .h.inc -gen-op-interface-decls .cpp.inc -gen-op-interface-defs)

# Target: its tables come from a generator that only llvm-tblgen has.
block()
  set(ASCEND_MLIR_TBLGEN ${ASCEND_LLVM_TBLGEN})
  ascend_tablegen(Target/Tables.td .inc -gen-searchable-tables)
endblock()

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
