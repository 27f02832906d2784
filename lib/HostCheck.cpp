//===- HostCheck.cpp - Refuses hosts that this build would crash in -------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Registration.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm-c/Core.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"

#include <dlfcn.h>

using namespace mlir;

/// The plugin API has no version of its own. Another MLIR brings its own
/// libLLVM, which comes first in the process's global scope.
static std::string findVersionMismatch() {
  void *program = dlopen(nullptr, RTLD_NOW);
  auto *getVersion = reinterpret_cast<decltype(&LLVMGetVersion)>(
      dlsym(program, "LLVMGetVersion"));
  unsigned major = 0, minor = 0, patch = 0;
  (getVersion ? getVersion : LLVMGetVersion)(&major, &minor, &patch);
  if (major == LLVM_VERSION_MAJOR && minor == LLVM_VERSION_MINOR)
    return "";
  return llvm::formatv("this build is for MLIR {0}.{1}, but the host is MLIR "
                       "{2}.{3}.{4}",
                       LLVM_VERSION_MAJOR, LLVM_VERSION_MINOR, major, minor,
                       patch);
}

/// A nested trait's ID is keyed on its name, which compilers spell differently.
static std::string findCompilerMismatch() {
  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<arith::ArithDialect>();
  if (OperationName(arith::AddIOp::getOperationName(), &context)
          .hasTrait<OpTrait::NOperands<2>::Impl>())
    return "";
  return "this build and libMLIR come from different compiler families, so "
         "ops would lose their traits; rebuild with the compiler that built "
         "libMLIR (clang on Debian)";
}

std::string ascend::findHostMismatch() {
  std::string mismatch = findVersionMismatch();
  return mismatch.empty() ? findCompilerMismatch() : mismatch;
}
