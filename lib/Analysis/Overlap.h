//===- Overlap.h - Whether two footprints from one base share a byte ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_OVERLAP_H
#define ASCEND_LIB_ANALYSIS_OVERLAP_H

#include "ascend/Analysis/Dependence.h"

namespace mlir::ascend {

/// Two footprints at a separation. Atoms that take a new value between them are
/// independent; the others are shared.
class OverlapTest {
public:
  OverlapTest(IndexAnalysis &indices, Separation separation);

  /// `shift` is how far the base of `second` lies past that of `first`.
  bool mayOverlap(const ByteAccess &first, const ByteAccess &second,
                  int64_t shift);

  /// Whether two slot numbers can name the same one of `slots` slots.
  bool maySharePlace(const Polynomial &first, const Polynomial &second,
                     int64_t slots);

  /// Whether the accesses advance through their pointers in step, as the input
  /// and output of an in-place launch do.
  bool haveSameOffsets(const ByteAccess &first, const ByteAccess &second);

private:
  bool isIndependent(Atom atom) const;
  /// The terms that both executions share, with the constant.
  Polynomial getSharedPart(const Polynomial &polynomial) const;
  /// A polynomial of the second execution, in the iteration of the first.
  Polynomial advance(const Polynomial &polynomial) const;
  /// The difference of two values, if both executions agree on what it means.
  std::optional<int64_t> getConstantGap(const Polynomial &first,
                                        const Polynomial &second) const;

  /// The one shared factor of a size whose sign is unknown, if there is one.
  Atom findDoubtfulFactor(const Polynomial &size) const;
  bool canMeet(const ByteAccess &first, const Polynomial &firstStart,
               const ByteAccess &second, const Polynomial &secondStart);
  /// Whether both repeat with one stride, each in a part of it of its own.
  bool takeTurns(ByteAccess first, ByteAccess second,
                 const Polynomial &secondStart);
  bool endsBefore(const ByteAccess &low, const Polynomial &lowStart,
                  bool advanceLow, const Polynomial &highStart);

  IndexAnalysis &indices;
  Separation separation;
  unsigned depth;
  /// The iteration number of the loop that separates them, and how far it
  /// moves.
  Atom iteration = 0;
  Polynomial distance;
};

} // namespace mlir::ascend

#endif // ASCEND_LIB_ANALYSIS_OVERLAP_H
