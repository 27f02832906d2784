//===- ChoiceSpace.cpp - The choices that a script leaves open ------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ascend/Tuning/ChoiceSpace.h"

#include "ascend/TransformOps/ChooseOps.h"
#include "mlir/Dialect/Transform/TuneExtension/TuneExtensionOps.h"

using namespace mlir;
using namespace mlir::ascend;
using transform::tune::AlternativesOp;
using transform::tune::KnobOp;

namespace {
/// A place in a script that leaves a choice open.
struct Site {
  Operation *op;
  StringRef name;
  /// Which of the knobs of an `ascend.choose` it is.
  unsigned knob = 0;

  SmallVector<std::string> getOptionNames() const;
  void select(unsigned option) const;
};
} // namespace

static ArrayRef<int64_t> getValues(ChooseOp choose, unsigned knob) {
  return cast<DenseI64ArrayAttr>(choose.getValuesAttr()[knob]).asArrayRef();
}

static SmallVector<Site> findSites(ModuleOp script) {
  SmallVector<Site> sites;
  script.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto knob = dyn_cast<KnobOp>(op); knob && !knob.getSelected())
      sites.push_back({op, knob.getName()});
    if (auto alternatives = dyn_cast<AlternativesOp>(op))
      if (!alternatives.getSelectedRegionAttr() &&
          !alternatives.getSelectedRegionParam())
        sites.push_back({op, alternatives.getName()});
    if (auto choose = dyn_cast<ChooseOp>(op); choose && choose.getKnobs())
      for (auto [knob, name] : llvm::enumerate(*choose.getKnobs()))
        if (getValues(choose, knob).size() > 1)
          sites.push_back({op, cast<StringAttr>(name), unsigned(knob)});
  });
  return sites;
}

SmallVector<std::string> Site::getOptionNames() const {
  SmallVector<std::string> names;
  if (auto choose = dyn_cast<ChooseOp>(op)) {
    for (int64_t value : getValues(choose, knob))
      names.push_back(std::to_string(value));
  } else if (isa<AlternativesOp>(op)) {
    for (unsigned region : llvm::seq(op->getNumRegions()))
      names.push_back(std::to_string(region));
  } else if (auto list = dyn_cast<ArrayAttr>(cast<KnobOp>(op).getOptions())) {
    for (Attribute option : list) {
      llvm::raw_string_ostream os(names.emplace_back());
      option.print(os, /*elideType=*/true);
    }
  }
  return names;
}

void Site::select(unsigned option) const {
  Builder builder(op);
  if (auto choose = dyn_cast<ChooseOp>(op)) {
    SmallVector<Attribute> values(choose.getValuesAttr().getValue());
    values[knob] =
        builder.getDenseI64ArrayAttr(getValues(choose, knob)[option]);
    choose.setValuesAttr(builder.getArrayAttr(values));
  } else if (auto alternatives = dyn_cast<AlternativesOp>(op)) {
    alternatives.setSelectedRegionAttrAttr(builder.getI64IntegerAttr(option));
  } else {
    auto knobOp = cast<KnobOp>(op);
    knobOp.setSelectedAttr(cast<ArrayAttr>(knobOp.getOptions())[option]);
  }
}

FailureOr<ChoiceSpace> ChoiceSpace::read(ModuleOp script) {
  ChoiceSpace space;
  llvm::StringMap<unsigned> choiceOfName;
  DenseMap<Operation *, unsigned> choiceOfAlternatives;
  for (const Site &site : findSites(script)) {
    Choice choice{site.name.str(), site.getOptionNames()};
    if (choice.options.empty())
      return site.op->emitError() << "cannot search '" << site.name
                                  << "': its options must be a list, such as "
                                     "[1, 2, 4], that is not empty";
    for (Region *region = site.op->getParentRegion(); region && !choice.guard;
         region = region->getParentRegion())
      if (auto outer = choiceOfAlternatives.find(region->getParentOp());
          outer != choiceOfAlternatives.end())
        choice.guard = {outer->second, region->getRegionNumber()};

    unsigned index = space.choices.size();
    if (!isa<ChooseOp>(site.op))
      index = choiceOfName.try_emplace(site.name, index).first->second;
    if (isa<AlternativesOp>(site.op))
      choiceOfAlternatives[site.op] = index;
    space.choiceOfSite.push_back(index);

    if (index == space.choices.size())
      space.choices.push_back(std::move(choice));
    else if (space.choices[index].options != choice.options)
      return site.op->emitError() << "'" << site.name
                                  << "' had other options before; choices with "
                                     "one name are selected together";
    else if (space.choices[index].guard != choice.guard)
      space.choices[index].guard.reset();
  }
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
  for (auto [site, choice] : llvm::zip_equal(findSites(script), choiceOfSite))
    site.select(selection[choice]);
}

std::string ChoiceSpace::describe(const Selection &selection) const {
  SmallVector<std::string> parts;
  for (auto [index, choice] : llvm::enumerate(choices))
    if (isReached(selection, index))
      parts.push_back(choice.name + " = " + choice.options[selection[index]]);
  return parts.empty() ? "no choices" : llvm::join(parts, ", ");
}
