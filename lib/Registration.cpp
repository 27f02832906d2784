//===- Registration.cpp - Adds Ascend Transform to a host -----------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Registration.h"

#include "ascend/Dialect/Ascend/AscendOps.h"
#include "ascend/Dialect/AscendC/AscendCDialect.h"
#include "ascend/Dialect/EmitAsc/EmitAsc.h"
#include "ascend/Models/Models.h"
#include "ascend/Passes/Passes.h"
#include "ascend/Schedules/HandleChecks.h"
#include "ascend/TransformOps/BufferOps.h"
#include "ascend/TransformOps/CheckOps.h"
#include "ascend/TransformOps/ChooseOps.h"
#include "ascend/TransformOps/DescribeOps.h"
#include "ascend/TransformOps/EmitOps.h"
#include "ascend/TransformOps/HandleTypes.h"
#include "ascend/TransformOps/LinalgOps.h"
#include "ascend/TransformOps/LoopOps.h"
#include "ascend/TransformOps/PatternOps.h"
#include "ascend/TransformOps/PipelineOps.h"
#include "ascend/TransformOps/QueryOps.h"
#include "ascend/TransformOps/SimulateOps.h"
#include "ascend/TransformOps/StageOps.h"
#include "ascend/TransformOps/TuneOps.h"

using namespace mlir;

// mlir-opt ignores a plugin that it cannot load, but not an unknown option.
static llvm::cl::opt<bool>
    requirePlugin("require-ascend-plugin",
                  llvm::cl::desc("Fails unless Ascend Transform was loaded"));

void ascend::registerDialects(DialectRegistry &registry) {
  // Dialects.
  registry.insert<AscendDialect, ascendc::AscendCDialect,
                  emitasc::EmitAscDialect>();

  // External models.
  registerModels(registry);

  // Transform ops.
  registerBufferOps(registry);
  registerChooseOps(registry);
  registerPipelineOps(registry);
  registerLoopOps(registry);
  registerPatternOps(registry);
  registerSimulateOps(registry);
  registerEmitOps(registry);
  registerLinalgOps(registry);
  registerHandleChecks(registry);
  registerHandleTypes(registry);
  registerQueryOps(registry);
  registerStageOps(registry);
  registerCheckOps(registry);
  registerTuneOps(registry);
  registerDescribeOps(registry);
}

void ascend::registerPasses() {
  registerAscendPasses();
  registerImplicitNesting();
}
