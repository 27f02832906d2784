//===- Disjoint.cpp - Proves that two extents share no byte ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "History.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;

namespace {
/// `b` starts `distance` bytes after `a`.
struct Pair {
  const Facts &facts;
  const Extent &a, &b;
  Term distance;

  bool isApartAt(const Term &gap) const {
    return facts.provesAtLeast(gap, a.getSpan()) ||
           facts.provesAtLeast(-gap, b.getSpan());
  }
  bool areInOtherSlots() const;
  bool areInOtherColumns(const Term &pitch) const;
  SmallVector<Term> guessPitches() const;
  bool areInOtherColumns() const;
  bool areApartAtEachDistance() const;
  bool areApartRowByRow() const;
};
} // namespace

static void forEachRemainder(const Term &term,
                             function_ref<void(const Atom *)> callback) {
  for (auto [atom, factor] : term.getSummands()) {
    if (atom->kind == Atom::Kind::Mod)
      callback(atom);
    if (atom->kind == Atom::Kind::Product)
      for (const Term &part : atom->operands)
        forEachRemainder(part, callback);
  }
}

/// Two turns of one ring: the slots differ, or may be the same only if the
/// turns are a whole number of rounds apart.
bool Pair::areInOtherSlots() const {
  SmallVector<const Atom *> slots;
  forEachRemainder(distance, [&](const Atom *slot) { slots.push_back(slot); });
  for (const Atom *first : slots) {
    for (const Atom *second : slots) {
      const Term &period = first->operands[1];
      if (first->age >= second->age || second->operands[1] != period)
        continue;
      Term inSameSlot = distance.replace(second, Term(first));
      Term stride = distance.replace(second, Term(first) + 1) - inSameSlot;
      if (inSameSlot + stride * (Term(second) - Term(first)) != distance)
        continue;
      if (!facts.provesAtLeast(stride, 0))
        stride = -stride;
      if (!facts.provesAtLeast(stride, 0) ||
          !facts.provesAtLeast(inSameSlot + stride, a.getSpan()) ||
          !facts.provesAtLeast(stride - inSameSlot, b.getSpan()))
        continue;

      Term turns = second->operands[0] - first->operands[0];
      std::optional<int64_t> length = period.getConstant();
      if (length ? facts.getRange(turns).divideInwards(*length).isEmpty()
                 : llvm::any_of(ArrayRef{turns, -turns}, [&](const Term &gap) {
                     return facts.provesAtLeast(gap, 1) &&
                            facts.provesAtLeast(period - 1, gap);
                   }))
        return true;
      if (isApartAt(inSameSlot))
        return true;
    }
  }
  return false;
}

/// Tiles of a matrix whose rows are `pitch` bytes apart.
bool Pair::areInOtherColumns(const Term &pitch) const {
  auto reduce = [&](const Term &term) {
    return term - getEvidentQuotient(term, pitch) * pitch;
  };
  auto getWidth = [&](const Extent &extent) {
    Term width = extent.bytes;
    for (const Extent::Repeat &repeat : extent.repeats)
      if (reduce(repeat.stride) != 0)
        width = width + (repeat.count - 1) * repeat.stride;
    return width;
  };
  Term widthA = getWidth(a), widthB = getWidth(b), column = reduce(distance);
  return llvm::any_of(ArrayRef{column, column + pitch, column - pitch},
                      [&](const Term &start) {
                        return facts.provesAtLeast(start, widthA) &&
                               facts.provesAtLeast(pitch, start + widthB);
                      });
}

/// The strides of the accesses, and of the loops that move them.
SmallVector<Term> Pair::guessPitches() const {
  SmallVector<Term> pitches;
  auto add = [&](const Term &pitch) {
    if (pitch != 0 && !llvm::is_contained(pitches, pitch))
      pitches.push_back(pitch);
  };
  for (const Extent *extent : {&a, &b})
    for (const Extent::Repeat &repeat : extent->repeats)
      add(repeat.stride);
  distance.forEachSymbol([&](const Atom *symbol) {
    if (symbol->source == Source::Input)
      return;
    Term step = getEvidentQuotient(distance, Term(symbol));
    bool isNegative = step.getSummands().empty()
                          ? step.getOffset() < 0
                          : step.getSummands().back().factor < 0;
    add(isNegative ? -step : step);
  });
  for (auto [atom, factor] : distance.getSummands())
    add(std::abs(factor));
  return pitches;
}

bool Pair::areInOtherColumns() const {
  return llvm::any_of(guessPitches(), [&](const Term &pitch) {
    return areInOtherColumns(pitch);
  });
}

/// The distance is a constant, and `a` has a few rows.
bool Pair::areApartRowByRow() const {
  constexpr int64_t maxRows = 32;
  if (a.repeats.empty() && b.repeats.empty())
    return isApartAt(distance);
  if (a.repeats.empty())
    return Pair{facts, b, a, -distance}.areApartRowByRow();
  Extent row = a;
  auto [count, stride] = row.repeats.pop_back_val();
  std::optional<int64_t> rows = count.getConstant();
  if (!distance.getConstant() || !rows || *rows > maxRows ||
      !row.repeats.empty())
    return false;
  return llvm::all_of(
      llvm::seq(std::max<int64_t>(*rows, 0)), [&](int64_t index) {
        Pair rest{facts, row, b, distance - stride * index};
        return rest.isApartAt(rest.distance) || rest.areApartRowByRow();
      });
}

/// Rows that fall into each other's gaps, at the few distances at which they
/// are near enough to meet.
bool Pair::areApartAtEachDistance() const {
  constexpr int64_t maxDistances = 64;
  std::optional<int64_t> spanA = a.getSpan().getConstant(),
                         spanB = b.getSpan().getConstant();
  int64_t unit = distance.getContent();
  if (!spanA || !spanB || unit == 0 || (a.repeats.empty() && b.repeats.empty()))
    return false;
  Interval multiples = (Interval{1 - *spanB, *spanA - 1} +
                        Interval::exactly(-distance.getOffset()))
                           .divideInwards(unit)
                           .intersect(facts.getRange(distance.getForm(unit)));
  if (multiples.hi - maxDistances > multiples.lo)
    return false;
  for (int64_t multiple = multiples.lo; multiple <= multiples.hi; ++multiple)
    if (Pair at{facts, a, b, multiple * unit + distance.getOffset()};
        !at.areInOtherColumns() && !at.areApartRowByRow())
      return false;
  return true;
}

bool check::provesDisjoint(const Facts &facts, const Extent &a,
                           const Extent &b) {
  Pair pair{facts, a, b, b.offset - a.offset};
  return pair.areInOtherSlots() || pair.isApartAt(pair.distance) ||
         pair.areInOtherColumns() || pair.areApartRowByRow() ||
         pair.areApartAtEachDistance();
}
