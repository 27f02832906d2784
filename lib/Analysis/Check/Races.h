//===- Races.h - Holds each access against those still under way ----------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_RACES_H
#define ASCEND_LIB_ANALYSIS_CHECK_RACES_H

#include "Prover.h"
#include "World.h"

namespace mlir::ascend::check {

/// The part of a proof that is about accesses. It adds at most one doubt for
/// each op, and one more for in-place launches.
class Races {
public:
  Races(const Program &program, History &history, const ProofOptions &options,
        SmallVectorImpl<Doubt> &doubts);

  void touch(const Touch &touch, World &world);
  /// In a quick proof, keeps the accesses that a world lists few.
  void prune(World &world);

private:
  bool isFollowed(const Site &site) const;
  bool mayRace(const Pending::Record &record, const Place &later,
               const World &world);

  const Program &program;
  History &history;
  const ProofOptions &options;
  SmallVectorImpl<Doubt> &doubts;
  /// The second is for in-place launches.
  std::array<DenseSet<Operation *>, 2> doubted;
  DenseSet<unsigned> suspectRegions;
  bool isAnySuspectUntraced = false;
  const Site *current = nullptr;
  size_t manyRecords;
};

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_RACES_H
