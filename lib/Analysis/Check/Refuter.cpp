//===- Refuter.cpp - Refutes facts by case analysis -----------------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// This is the last resort, as it takes far longer than findLowerBound. Each
// atom is a variable, and one that involves a choice is left free until it is
// split.

#include "Facts.h"
#include "Inequalities.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::ascend;
using namespace mlir::ascend::check;
using Kind = Atom::Kind;

static constexpr size_t maxVariables = 64;

/// Terms that are not negative.
using Case = SmallVector<Term, 4>;

/// The cases that make up the definition of `atom`.
static SmallVector<Case, 3> getDefinition(const Atom *atom) {
  if (atom->kind == Kind::Symbol)
    return {};
  Term self(atom), a = atom->operands[0];
  // A choice, or a product with one.
  ArrayRef<Term> factors =
      atom->kind == Kind::Product ? ArrayRef(atom->operands) : self;
  for (const Term &factor : factors) {
    const Atom *choice = factor.getAtom();
    if (choice->kind != Kind::Select)
      continue;
    const Term &condition = choice->operands[0];
    Term ifTrue = self - self.replace(choice, choice->operands[1]);
    Term ifFalse = self - self.replace(choice, choice->operands[2]);
    return {{condition - 1, ifTrue, -ifTrue}, {-condition, ifFalse, -ifFalse}};
  }
  if (atom->kind == Kind::Product)
    return {};
  if (atom->kind == Kind::IsNonNegative)
    return {{a, self - 1}, {-a - 1, -self}};
  if (atom->kind == Kind::IsZero)
    return {{a, -a, self - 1}, {a - 1, -self}, {-a - 1, -self}};
  Term b = atom->operands[1];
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
  System(const Facts &facts, const Term &condition);
  bool isEmpty() {
    return atoms.size() <= maxVariables && isEmpty(known, choices);
  }

private:
  using Choice = SmallVector<Case, 3>;

  void declare(ArrayRef<Term> terms);
  void multiplySides(const Facts &facts, const Atom *product);
  bool isEmpty(const Inequalities &given, SmallVector<Choice, 0> open);

  llvm::SetVector<const Atom *> atoms;
  Inequalities known;
  SmallVector<Choice, 0> choices;
  int64_t fuel = 200'000;
};
} // namespace

static Inequalities narrow(Inequalities given, const Case &terms) {
  for (const Term &term : terms)
    given.add(term);
  return given;
}

void System::declare(ArrayRef<Term> terms) {
  for (const Term &term : terms)
    for (auto [atom, factor] : term.getSummands())
      atoms.insert(atom);
}

System::System(const Facts &facts, const Term &condition) {
  known.add(condition - 1);
  declare(condition);
  for (const auto &[form, range] : facts.getBounds()) {
    known.add(form, range);
    declare(form);
  }
  for (size_t next = 0; next < atoms.size() && next <= maxVariables; ++next) {
    const Atom *atom = atoms[next];
    known.add(Term(atom), atom->range);
    if (atom->kind == Kind::Product)
      declare(atom->operands);
    Choice cases = getDefinition(atom);
    for (const Case &terms : cases)
      declare(terms);
    if (cases.size() == 1)
      known = narrow(std::move(known), cases[0]);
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
    auto sides = getSides(factor, facts.getRange(factor));
    for (const auto &[form, range] : facts.getBounds())
      if (form != factor && form.getFactor(factor.getAtom()) != 0)
        sides.append(getSides(form, range));
    return sides;
  };
  for (const Term &factor : product->operands) {
    auto others = getBoundsOn(getEvidentQuotient(Term(product), factor));
    for (const Term &first : getBoundsOn(factor))
      for (const Term &second : others)
        if (Term both = first * second;
            llvm::all_of(both.getSummands(), [&](const Term::Summand &part) {
              return atoms.contains(part.atom);
            }))
          known.add(both);
  }
}

/// Drops the cases that cannot be, and splits on the choice with fewest left.
bool System::isEmpty(const Inequalities &given, SmallVector<Choice, 0> open) {
  if (given.isEmpty(fuel))
    return true;
  if (open.empty() || fuel < 0)
    return false;
  for (Choice &cases : open) {
    llvm::erase_if(cases, [&](const Case &terms) {
      return narrow(given, terms).isEmpty(fuel);
    });
    if (cases.size() <= 1)
      break;
  }
  Choice *next = std::ranges::min_element(open, {}, &Choice::size);
  Choice cases = std::move(*next);
  open.erase(next);
  return llvm::all_of(cases, [&](const Case &terms) {
    return isEmpty(narrow(given, terms), open);
  });
}

Refuter::Refuter(size_t programSize) : allowance(128 + programSize / 32) {}

bool Refuter::refutes(const Facts &facts, const Term &condition) {
  // Real faults come in droves, and none of them can be refuted.
  constexpr int64_t costOfFailure = 3;
  if (--allowance < 0)
    return false;
  bool isEmpty = System(facts, condition).isEmpty();
  allowance -= isEmpty ? 0 : costOfFailure;
  return isEmpty;
}
