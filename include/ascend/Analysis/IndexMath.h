//===- IndexMath.h - Scalar values as polynomials with bounds -------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Upstream's ValueBounds stops at `index` values and its range analysis keeps
// no relations, while kernels compute addresses in i32 with run-time strides.
// As everywhere, signed arithmetic is taken not to overflow.

#ifndef ASCEND_ANALYSIS_INDEXMATH_H
#define ASCEND_ANALYSIS_INDEXMATH_H

#include "ascend/Analysis/Polynomial.h"
#include "mlir/IR/AffineExpr.h"
#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/SaveAndRestore.h"

#include <deque>
#include <map>

namespace mlir::scf {
class ForOp;
} // namespace mlir::scf

namespace mlir::ascend {

/// `scale * atom` is at most, or at least, `limit`. The scale is positive.
struct AtomBound {
  Polynomial scale, limit;
};

struct AtomInfo {
  /// The depth of the block in which the atom takes a new value.
  unsigned depth = 0;
  Interval range;
  SmallVector<AtomBound, 0> upper, lower;
  /// Positive if the atom is `dividend mod modulus`.
  int64_t modulus = 0;
  /// Positive if the atom is `dividend / divisor`, rounded towards zero.
  int64_t divisor = 0;
  Polynomial dividend;
};

/// Answers are cached: make a new one after changing scalar code.
class IndexAnalysis {
public:
  IndexAnalysis();

  /// An induction variable is its lower bound plus its step times the
  /// iteration number. Whatever is not arithmetic is an atom of its own.
  Polynomial get(Value value);
  Polynomial get(AffineExpr expr, ArrayRef<Polynomial> symbols);

  /// `a - b`, as a signed comparison reads them.
  Polynomial getGap(Value a, Value b);
  /// Polynomials that are all at least zero exactly when a comparison gives
  /// `outcome`. There are none for a condition that cannot be put so.
  SmallVector<Polynomial, 2> getMargins(Value condition, bool outcome);

  /// The number of the current iteration, from zero.
  Atom getIteration(scf::ForOp loop);
  Interval getTripCount(scf::ForOp loop);
  /// By how much the gap between two iterations can exceed `least`.
  Polynomial getLaterIterations(scf::ForOp loop, int64_t least);

  Polynomial makeAtom(unsigned depth, Interval range = {});
  const AtomInfo &getInfo(Atom atom) const { return atoms[atom]; }

  /// How deeply a block is nested. The body of a while loop counts as nested in
  /// its condition.
  unsigned getDepth(Block *block);
  unsigned getDepth(const Polynomial &polynomial) const;

  Interval getRange(const Polynomial &polynomial) const;
  Interval getRange(const Polynomial::Term &term) const;
  Interval getRange(Value value) { return getRange(get(value)); }
  bool isNonNegative(const Polynomial &polynomial) const;

  /// While it lives, an atom is taken to be positive. No value may be read
  /// then.
  class Positive {
  public:
    Positive(IndexAnalysis &indices, Atom atom)
        : least(indices.atoms[atom].range.min, 1) {}

  private:
    llvm::SaveAndRestore<int64_t> least;
  };

  /// Offers `accept` upper bounds of `polynomial` that are free of the atoms
  /// that satisfy `eliminate`, until it returns true.
  bool findUpperBound(const Polynomial &polynomial,
                      function_ref<bool(Atom)> eliminate,
                      function_ref<bool(const Polynomial &)> accept) const;

private:
  enum class Derived : uint8_t { Quotient, Remainder };

  Polynomial compute(Value value);
  Polynomial computeArgument(BlockArgument argument);
  Polynomial computeResult(Operation *op);
  Polynomial divide(Derived kind, const Polynomial &dividend, int64_t divisor,
                    bool roundsDown);
  /// The same value wherever it is positive, perhaps with tighter bounds.
  Polynomial assumePositive(const Polynomial &value);
  Polynomial choose(Value condition, Value ifTrue, Value ifFalse);
  Polynomial makeExtreme(bool least, const Polynomial &a, const Polynomial &b);
  Interval getPlainRange(const Polynomial &polynomial) const;
  bool searchUpperBound(const Polynomial &polynomial,
                        function_ref<bool(Atom)> eliminate,
                        function_ref<bool(const Polynomial &)> accept,
                        int &budget) const;

  std::deque<AtomInfo> atoms;
  DenseMap<Value, Polynomial> values;
  DenseMap<Operation *, Atom> iterations;
  DenseMap<std::pair<Operation *, int64_t>, Polynomial> laterIterations;
  DenseMap<Block *, unsigned> depths;
  std::map<std::tuple<Derived, bool, int64_t, Polynomial>, Polynomial> derived;
  unsigned recursion = 0;
};

} // namespace mlir::ascend

#endif // ASCEND_ANALYSIS_INDEXMATH_H
