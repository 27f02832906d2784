//===- Presburger.cpp - Refutes facts by searching for an integer point ---===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// This is the last resort: it takes a thousand times as long as findLowerBound,
// but misses nothing that is linear. Each atom is a variable. One that involves
// a choice is left free until a point is found that breaks its definition.

#include "Facts.h"

#include "mlir/Analysis/Presburger/IntegerRelation.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;
using Kind = Atom::Kind;

static constexpr size_t maxVariables = 40;
static constexpr int maxSearches = 64;

/// Terms that are not negative.
using Case = SmallVector<Term, 4>;

static Case getSides(const Term &term, Interval range) {
  Case sides;
  if (range.lo != -Interval::infinity)
    sides.push_back(term - range.lo);
  if (range.hi != Interval::infinity)
    sides.push_back(range.hi - term);
  return sides;
}

/// The cases that make up the definition of `atom`.
static SmallVector<Case, 3> getDefinition(const Atom *atom) {
  if (atom->kind == Kind::Symbol || atom->kind == Kind::Product)
    return {};
  Term self(atom), a = atom->operands[0];
  if (atom->kind == Kind::IsNonNegative)
    return {{a, self - 1}, {-a - 1, -self}};
  if (atom->kind == Kind::IsZero)
    return {{a, -a, self - 1}, {a - 1, -self}, {-a - 1, -self}};
  Term b = atom->operands[1];
  if (atom->kind == Kind::Select) {
    Term c = atom->operands[2];
    return {{a - 1, self - b, b - self}, {-a, self - c, c - self}};
  }
  if (atom->kind == Kind::And) {
    if (!Interval{0, 1}.contains(a.getRange().hull(b.getRange())))
      return {};
    return {{a - self, b - self, self + 1 - a - b}};
  }

  Term rest = a - b * (atom->kind == Kind::Mod ? floorDiv(a, b) : self);
  SmallVector<Case, 3> cases = {{b - 1, rest, b - 1 - rest}};
  if (atom->kind == Kind::Mod)
    cases[0].append({self - rest, rest - self});
  if (atom->kind == Kind::Quot) {
    cases[0].push_back(a);
    cases.push_back({b - 1, -rest, b - 1 + rest, -a - 1});
  }
  if (b.getRange().lo < 1)
    cases.push_back({-b});
  return cases;
}

namespace {
class System {
public:
  explicit System(const Facts &facts);
  bool isEmpty();

private:
  using Point = ArrayRef<DynamicAPInt>;

  void declare(const Case &terms);
  void multiplySides(const Facts &facts, const Atom *product);
  void addTo(presburger::IntegerPolyhedron &set, const Case &terms) const;
  bool holdsAt(Point point, const Case &terms) const;
  bool isEmpty(const presburger::IntegerPolyhedron &set);

  SmallVector<const Atom *> atoms;
  DenseMap<const Atom *, unsigned> columns;
  Case known;
  SmallVector<SmallVector<Case, 3>, 0> choices;
  int searches = 0;
};
} // namespace

void System::declare(const Case &terms) {
  for (const Term &term : terms)
    for (auto [atom, factor] : term.getSummands())
      if (columns.try_emplace(atom, atoms.size()).second)
        atoms.push_back(atom);
}

System::System(const Facts &facts) {
  for (const auto &[form, range] : facts.getBounds())
    known.append(getSides(form, range));
  declare(known);
  for (size_t next = 0; next < atoms.size() && next <= maxVariables; ++next) {
    const Atom *atom = atoms[next];
    known.append(getSides(Term(atom), atom->range));
    if (atom->kind == Kind::Product)
      declare(Case(ArrayRef(atom->operands)));
    SmallVector<Case, 3> cases = getDefinition(atom);
    for (const Case &terms : cases)
      declare(terms);
    if (cases.size() == 1)
      known.append(cases[0]);
    else if (!cases.empty())
      choices.push_back(std::move(cases));
  }
  if (atoms.size() <= maxVariables)
    for (const Atom *atom : atoms)
      if (atom->kind == Kind::Product)
        multiplySides(facts, atom);
}

/// All that is known of a product is what follows from multiplying bounds on
/// its factors, where that takes no new variable.
void System::multiplySides(const Facts &facts, const Atom *product) {
  auto getBoundsOn = [&](const Term &factor) {
    Case sides = getSides(factor, facts.getRange(factor));
    for (const auto &[form, range] : facts.getBounds())
      if (form != factor && form.getFactor(factor.getAtom()) != 0)
        sides.append(getSides(form, range));
    return sides;
  };
  for (const Term &factor : product->operands) {
    Case others = getBoundsOn(getEvidentQuotient(Term(product), factor));
    for (const Term &first : getBoundsOn(factor))
      for (const Term &second : others)
        if (Term both = first * second;
            llvm::all_of(both.getSummands(),
                         [&](const Term::Summand &part) {
                           return columns.contains(part.atom);
                         }) &&
            !llvm::is_contained(known, both))
          known.push_back(both);
  }
}

void System::addTo(presburger::IntegerPolyhedron &set,
                   const Case &terms) const {
  for (const Term &term : terms) {
    SmallVector<int64_t, maxVariables + 1> row(atoms.size());
    for (auto [atom, factor] : term.getSummands())
      row[columns.at(atom)] = factor;
    row.push_back(term.getOffset());
    if (term.isLost())
      continue;
    if (!llvm::is_contained(terms, -term))
      set.addInequality(row);
    else if (!(-term < term))
      set.addEquality(row);
  }
}

bool System::holdsAt(Point point, const Case &terms) const {
  return llvm::all_of(terms, [&](const Term &term) {
    DynamicAPInt value(term.getOffset());
    for (auto [atom, factor] : term.getSummands())
      value += point[columns.at(atom)] * factor;
    return value >= 0;
  });
}

bool System::isEmpty(const presburger::IntegerPolyhedron &set) {
  if (++searches > maxSearches)
    return false;
  auto point = set.findIntegerSample();
  if (!point)
    return true;
  // The innermost come last, and decide the others.
  for (const auto &cases : llvm::reverse(choices))
    if (llvm::none_of(
            cases, [&](const Case &terms) { return holdsAt(*point, terms); }))
      return llvm::all_of(cases, [&](const Case &terms) {
        presburger::IntegerPolyhedron narrowed = set;
        addTo(narrowed, terms);
        return isEmpty(narrowed);
      });
  return false;
}

bool System::isEmpty() {
  if (atoms.empty() || atoms.size() > maxVariables)
    return false;
  presburger::IntegerPolyhedron set(
      presburger::PresburgerSpace::getSetSpace(atoms.size()));
  addTo(set, known);
  return isEmpty(set);
}

Refuter::Refuter(size_t programSize) : allowance(128 + programSize / 32) {}

bool Refuter::refutes(const Facts &facts) {
  // Real faults come in droves, and none of them can be refuted.
  constexpr int64_t costOfFailure = 3;
  if (--allowance < 0)
    return false;
  bool isEmpty = System(facts).isEmpty();
  allowance -= isEmpty ? 0 : costOfFailure;
  return isEmpty;
}
