//===- Overlap.cpp - Whether two footprints from one base share a byte ----===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Analysis/Overlap.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

#include <numeric>

using namespace mlir;
using namespace mlir::ascend;
using Term = Polynomial::Term;

static constexpr int64_t infinity = Interval::infinity;

namespace {
/// Decides whether a sum of bounded multiples can land in a range. Strides of
/// tiled arrays dwarf one another, so trying the largest first leaves few
/// cases.
class BoundedSum {
public:
  void add(int64_t coefficient, Interval range) {
    if (coefficient < 0)
      return add(-coefficient, -range);
    if (coefficient == 0)
      return;
    auto *same = llvm::find_if(
        terms, [&](auto &term) { return term.first == coefficient; });
    if (same == terms.end())
      terms.emplace_back(coefficient, range);
    else
      same->second = same->second + range;
  }

  bool canReach(Interval target) {
    llvm::sort(terms, [](auto &a, auto &b) { return a.first > b.first; });
    return search(terms, target);
  }

private:
  using Multiple = std::pair<int64_t, Interval>;

  /// The x for which `coefficient * x` lies in `range`.
  static Interval divide(Interval range, int64_t coefficient) {
    return {range.min == -infinity
                ? -infinity
                : llvm::divideCeilSigned(range.min, coefficient),
            range.max == infinity
                ? infinity
                : llvm::divideFloorSigned(range.max, coefficient)};
  }

  bool search(ArrayRef<Multiple> left, Interval target) {
    if (left.empty())
      return target.intersects(Interval::point(0));
    auto [coefficient, range] = left.front();
    Interval rest = Interval::point(0);
    int64_t divisor = coefficient;
    for (auto [factor, bounds] : left.drop_front()) {
      rest = rest + bounds * Interval::point(factor);
      divisor = std::gcd(divisor, factor);
    }
    Interval multiples = divide(target, divisor);
    Interval fitting = divide(target + -rest, coefficient);
    if (multiples.min > multiples.max || fitting.min > fitting.max ||
        !fitting.intersects(range))
      return false;
    for (int64_t x = std::max(fitting.min, range.min);
         x <= std::min(fitting.max, range.max); ++x)
      if (x == -infinity || --budget < 0 ||
          search(left.drop_front(),
                 target + Interval::point(x) * Interval::point(-coefficient)))
        return true;
    return false;
  }

  SmallVector<Multiple, 6> terms;
  int budget = 256;
};
} // namespace

OverlapTest::OverlapTest(IndexAnalysis &indices, Separation separation)
    : indices(indices), separation(separation),
      depth(indices.getDepth(separation.block)),
      distance(separation.iterations) {
  auto loop = dyn_cast<scf::ForOp>(separation.block->getParentOp());
  if (!loop || !separation.iterations || separation.acrossNest)
    return;
  iteration = indices.getIteration(loop);
  if (separation.orMore)
    distance =
        distance + indices.getLaterIterations(loop, separation.iterations);
}

bool OverlapTest::isIndependent(Atom atom) const {
  return atom != iteration &&
         separation.renews(indices.getInfo(atom).depth, depth);
}

Polynomial OverlapTest::getSharedPart(const Polynomial &polynomial) const {
  return polynomial.filter([&](const Term &term) {
    return llvm::none_of(
        term.atoms, [&](Atom atom) { return atom && isIndependent(atom); });
  }) + polynomial.getConstantTerm();
}

Polynomial OverlapTest::advance(const Polynomial &polynomial) const {
  return iteration ? polynomial.substitute(iteration,
                                           Polynomial::of(iteration) + distance)
                   : polynomial;
}

std::optional<int64_t>
OverlapTest::getConstantGap(const Polynomial &first,
                            const Polynomial &second) const {
  auto independent = [&](Atom atom) { return isIndependent(atom); };
  if (first.hasAtom(independent) || second.hasAtom(independent))
    return std::nullopt;
  return (advance(second) - first).asConstant();
}

bool OverlapTest::maySharePlace(const Polynomial &first,
                                const Polynomial &second, int64_t slots) {
  if (std::optional<int64_t> gap = getConstantGap(first, second))
    return *gap % slots == 0;
  // A short loop does not get round the ring.
  return (indices.getRange(second) + -indices.getRange(first))
      .hasMultipleOf(slots);
}

bool OverlapTest::haveSameOffsets(const ByteAccess &first,
                                  const ByteAccess &second) {
  Polynomial gap = getSharedPart(second.offset) - getSharedPart(first.offset);
  if (!gap.isKnown())
    return true;
  int64_t size = std::max<int64_t>(std::min(indices.getRange(first.bytes).max,
                                            indices.getRange(second.bytes).max),
                                   1);
  // A step may have cut a loop in two, and the later part starts some run-time
  // number of tiles in.
  if (first.op->getParentOfType<scf::ForOp>() !=
      second.op->getParentOfType<scf::ForOp>()) {
    SmallVector<Atom> counters;
    for (Operation *op = separation.block->getParentOp(); op;
         op = op->getParentOp())
      if (auto loop = dyn_cast<scf::ForOp>(op))
        counters.push_back(indices.getIteration(loop));
    gap = gap - gap.filter([&](const Term &term) {
      return term.coefficient % size == 0 &&
             llvm::none_of(counters, [&](Atom atom) { return term.has(atom); });
    });
  }
  // In a loop of one iteration, the strides make no difference.
  Interval range = indices.getRange(gap);
  return range.min == range.max && range.min % size == 0;
}

/// The only remainder in an offset, as in `slots[i % 2 * TILE]`.
static Atom findRemainder(IndexAnalysis &indices, const Polynomial &offset) {
  Atom found = 0;
  bool several = offset.hasAtom([&](Atom atom) {
    int64_t modulus = indices.getInfo(atom).modulus;
    return modulus > 0 && modulus <= 8 && std::exchange(found, atom) != 0;
  });
  return several ? 0 : found;
}

Atom OverlapTest::findDoubtfulFactor(const Polynomial &size) const {
  ArrayRef<Term> terms = size.getTerms();
  if (terms.size() != 1 || terms[0].coefficient < 0 ||
      size.getConstantTerm() > 0)
    return 0;
  auto doubtful = llvm::filter_to_vector<3>(terms[0].atoms, [&](Atom atom) {
    return atom && indices.getInfo(atom).range.min < 0;
  });
  return doubtful.size() == 1 && !isIndependent(doubtful[0]) &&
                 indices.getInfo(doubtful[0]).range.max > 0
             ? doubtful[0]
             : 0;
}

bool OverlapTest::mayOverlap(const ByteAccess &first, const ByteAccess &second,
                             int64_t shift) {
  // Unrolled code is mostly plain ranges that differ by a constant.
  std::optional<int64_t> firstBytes = first.bytes.asConstant(),
                         secondBytes = second.bytes.asConstant();
  if (!separation.iterations && firstBytes && secondBytes &&
      first.repetitions.empty() && second.repetitions.empty() &&
      first.offset.isKnown() && second.offset.isKnown() &&
      first.offset.getTerms() == second.offset.getTerms() &&
      indices.getDepth(first.offset) <= depth) {
    int64_t gap = second.offset.getConstantTerm() + shift -
                  first.offset.getConstantTerm();
    return gap < *firstBytes && -gap < *secondBytes;
  }

  // An access of no bytes meets nothing.
  std::optional<IndexAnalysis::Positive> positive;
  if (Atom factor = findDoubtfulFactor(first.bytes))
    positive.emplace(indices, factor);

  Polynomial secondStart = second.offset + shift;
  Atom a = findRemainder(indices, first.offset),
       b = findRemainder(indices, second.offset);
  int64_t modulus = indices.getInfo(a).modulus;
  std::optional<int64_t> gap;
  if (a && b && modulus == indices.getInfo(b).modulus)
    gap = getConstantGap(indices.getInfo(a).dividend,
                         indices.getInfo(b).dividend);
  if (!gap)
    return canMeet(first, first.offset, second, secondStart) &&
           !takeTurns(first, second, secondStart);
  return llvm::any_of(llvm::seq(modulus), [&](int64_t residue) {
    return canMeet(
        first, first.offset.substitute(a, residue), second,
        secondStart.substitute(b, llvm::mod(residue + *gap, modulus)));
  });
}

bool OverlapTest::canMeet(const ByteAccess &first, const Polynomial &firstStart,
                          const ByteAccess &second,
                          const Polynomial &secondStart) {
  Polynomial gap =
      advance(getSharedPart(secondStart)) - getSharedPart(firstStart);
  if (!gap.isKnown())
    return true;

  // They meet if gap + (offset within second) - (offset within first) is zero.
  BoundedSum sum;
  Interval slack = Interval::point(gap.getConstantTerm());
  bool symbolic = false;
  auto addTerms = [&](const Polynomial &polynomial, int64_t sign) {
    for (const Term &term : polynomial.getTerms()) {
      sum.add(sign * term.coefficient, indices.getRange(term));
      symbolic |=
          !term.isLinear() || !indices.getInfo(term.atoms[0]).upper.empty();
    }
  };
  auto addSide = [&](const ByteAccess &access, const Polynomial &start,
                     int64_t sign) {
    addTerms(start - getSharedPart(start), sign);
    Interval within = {0, indices.getRange(access.bytes - 1).max};
    for (auto &[count, stride] : access.repetitions) {
      Interval repeats = {
          0, std::max<int64_t>(indices.getRange(count - 1).max, 0)};
      if (std::optional<int64_t> constant = stride.asConstant())
        sum.add(sign * *constant, repeats);
      else
        within = within + repeats * indices.getRange(stride);
    }
    symbolic |= !access.bytes.asConstant();
    slack = slack + (sign > 0 ? within : -within);
  };
  addTerms(gap, 1);
  addSide(first, firstStart, -1);
  addSide(second, secondStart, 1);
  if (!sum.canReach(-slack))
    return false;
  return !symbolic ||
         !(endsBefore(first, firstStart, /*advanceLow=*/false, secondStart) ||
           endsBefore(second, secondStart, /*advanceLow=*/true, firstStart));
}

bool OverlapTest::takeTurns(ByteAccess first, ByteAccess second,
                            const Polynomial &secondStart) {
  auto peelStride = [](ByteAccess &access) -> std::optional<int64_t> {
    while (!access.repetitions.empty()) {
      auto [count, stride] = access.repetitions.pop_back_val();
      if (count.asConstant() != 1)
        return stride.asConstant();
    }
    return std::nullopt;
  };
  std::optional<int64_t> stride = peelStride(first);
  return !separation.iterations && stride > 0 && peelStride(second) == stride &&
         !canMeet(first, first.offset, second, secondStart) &&
         endsBefore(first, first.offset, /*advanceLow=*/false,
                    secondStart + *stride) &&
         endsBefore(second, secondStart, /*advanceLow=*/true,
                    first.offset + *stride);
}

bool OverlapTest::endsBefore(const ByteAccess &low, const Polynomial &lowStart,
                             bool advanceLow, const Polynomial &highStart) {
  Polynomial size = low.bytes;
  for (auto &[count, stride] : low.repetitions)
    size = indices.isNonNegative(stride) ? size + (count - 1) * stride
                                         : Polynomial::unknown();
  auto independent = [&](Atom atom) { return isIndependent(atom); };

  // A run-time stride that is at least the extent of a footprint that is not
  // empty is positive, so the next iteration is the nearest.
  auto atNearest = [&](const Polynomial &start, const Polynomial &end) {
    Polynomial stride = start.getCofactor(iteration);
    bool positive =
        iteration && !stride.asConstant() &&
        !stride.hasAtom([&](Atom atom) { return atom == iteration; }) &&
        indices.findUpperBound(
            -lowStart, independent, [&](const Polynomial &negated) {
              return indices.isNonNegative(stride - (end + negated));
            });
    return positive ? start + stride : advance(start);
  };
  return indices.findUpperBound(
      lowStart + size, independent, [&](const Polynomial &end) {
        return indices.findUpperBound(
            -highStart, independent, [&](const Polynomial &negated) {
              return indices.isNonNegative(
                  advanceLow ? -negated - advance(end)
                             : atNearest(-negated, end) - end);
            });
      });
}
