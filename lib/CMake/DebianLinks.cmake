# Run by CPack on the staged files: puts the tools and the Python package on the
# system's search paths.

set(root ${CPACK_TEMPORARY_DIRECTORY})
set(prefix ${CPACK_PACKAGING_INSTALL_PREFIX})

file(MAKE_DIRECTORY ${root}/usr/bin)
foreach(tool ascend-opt ascend-lsp)
  file(CREATE_LINK ${prefix}/bin/${tool} ${root}/usr/bin/${tool} SYMBOLIC)
endforeach()
file(WRITE ${root}/usr/lib/python3/dist-packages/ascend-transform.pth "${prefix}/python\n")
