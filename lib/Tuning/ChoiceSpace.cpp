//===- ChoiceSpace.cpp - The choices that a script leaves open ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Tuning/ChoiceSpace.h"

#include "mlir/Dialect/Transform/TuneExtension/TuneExtensionOps.h"

using namespace mlir;
using namespace mlir::ascend;
using transform::tune::AlternativesOp;
using transform::tune::KnobOp;

/// The name of the choice that `op` leaves open, if it does.
static std::optional<StringRef> getOpenName(Operation *op) {
  if (auto knob = dyn_cast<KnobOp>(op); knob && !knob.getSelected())
    return knob.getName().getValue();
  if (auto alternatives = dyn_cast<AlternativesOp>(op))
    if (!alternatives.getSelectedRegionAttr() &&
        !alternatives.getSelectedRegionParam())
      return alternatives.getName().getValue();
  return std::nullopt;
}

static SmallVector<std::string> getOptionNames(Operation *op) {
  SmallVector<std::string> names;
  for (unsigned region : llvm::seq(op->getNumRegions()))
    names.push_back(std::to_string(region));
  if (auto knob = dyn_cast<KnobOp>(op))
    if (auto options = dyn_cast<ArrayAttr>(knob.getOptions()))
      for (Attribute option : options) {
        llvm::raw_string_ostream os(names.emplace_back());
        option.print(os, /*elideType=*/true);
      }
  return names;
}

FailureOr<ChoiceSpace> ChoiceSpace::read(ModuleOp script) {
  ChoiceSpace space;
  auto add = [&](Operation *op) -> WalkResult {
    std::optional<StringRef> name = getOpenName(op);
    if (!name)
      return WalkResult::advance();
    Choice choice{name->str(), getOptionNames(op)};
    if (choice.options.empty())
      return op->emitError() << "cannot search '" << *name
                             << "': its options must be a list, such as "
                                "[1, 2, 4], that is not empty";
    for (Region *region = op->getParentRegion(); region && !choice.guard;
         region = region->getParentRegion())
      if (std::optional<StringRef> outer = getOpenName(region->getParentOp()))
        choice.guard = {space.indexOfName.at(*outer),
                        region->getRegionNumber()};

    auto [entry, isNew] =
        space.indexOfName.try_emplace(*name, space.choices.size());
    if (isNew) {
      space.choices.push_back(std::move(choice));
      return WalkResult::advance();
    }
    Choice &known = space.choices[entry->second];
    if (known.options != choice.options)
      return op->emitError() << "'" << *name
                             << "' had other options before; choices with one "
                                "name are selected together";
    if (known.guard != choice.guard)
      known.guard.reset();
    return WalkResult::advance();
  };
  if (script.walk<WalkOrder::PreOrder>(add).wasInterrupted())
    return failure();
  return space;
}

bool ChoiceSpace::isReached(const Selection &selection, unsigned choice) const {
  for (auto guard = choices[choice].guard; guard;
       guard = choices[guard->first].guard)
    if (selection[guard->first] != guard->second)
      return false;
  return true;
}

void ChoiceSpace::canonicalize(Selection &selection) const {
  for (unsigned choice : llvm::seq(choices.size()))
    if (!isReached(selection, choice))
      selection[choice] = 0;
}

std::vector<Selection> ChoiceSpace::enumerate(size_t limit) const {
  auto advance = [&](Selection &selection) {
    for (unsigned choice : llvm::reverse(llvm::seq(choices.size()))) {
      if (isReached(selection, choice) &&
          ++selection[choice] < choices[choice].options.size())
        return true;
      selection[choice] = 0;
    }
    return false;
  };
  std::vector<Selection> selections;
  Selection selection(choices.size());
  do
    selections.push_back(selection);
  while (selections.size() < limit && advance(selection));
  return selections;
}

void ChoiceSpace::select(ModuleOp script, const Selection &selection) const {
  script.walk([&](Operation *op) {
    std::optional<StringRef> name = getOpenName(op);
    if (!name)
      return;
    unsigned option = selection[indexOfName.at(*name)];
    if (auto knob = dyn_cast<KnobOp>(op))
      knob.setSelectedAttr(cast<ArrayAttr>(knob.getOptions())[option]);
    else
      cast<AlternativesOp>(op).setSelectedRegionAttrAttr(
          Builder(op).getI64IntegerAttr(option));
  });
}

std::string ChoiceSpace::describe(const Selection &selection) const {
  SmallVector<std::string> parts;
  for (auto [index, choice] : llvm::enumerate(choices))
    if (isReached(selection, index))
      parts.push_back(choice.name + " = " + choice.options[selection[index]]);
  return parts.empty() ? "no choices" : llvm::join(parts, ", ");
}
