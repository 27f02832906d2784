//===- ChoiceSpace.h - The choices that a script leaves open --------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_TUNING_CHOICESPACE_H
#define ASCEND_TUNING_CHOICESPACE_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::ascend {

/// One candidate: for each choice, the index of an option.
using Selection = std::vector<unsigned>;

/// The `tune.knob` and `tune.alternatives` ops of a script that have nothing
/// selected, of which those with one name are one choice, and the knobs of its
/// `ascend.choose` ops. It holds no IR, so it serves every copy of the script,
/// in any context.
class ChoiceSpace {
public:
  struct Choice {
    std::string name;
    SmallVector<std::string> options;
    /// The earlier choice and its option without which this one is never
    /// reached, for a choice inside one region of `tune.alternatives`.
    std::optional<std::pair<unsigned, unsigned>> guard;
  };

  static FailureOr<ChoiceSpace> read(ModuleOp script);

  ArrayRef<Choice> getChoices() const { return choices; }

  bool isReached(const Selection &selection, unsigned choice) const;

  /// Gives each choice that is not reached its first option, so that selections
  /// that run alike are equal.
  void canonicalize(Selection &selection) const;

  /// The first `limit` canonical selections, in lexicographic order.
  std::vector<Selection> enumerate(size_t limit) const;

  /// Resolves the open choices of a copy of the script.
  void select(ModuleOp script, const Selection &selection) const;

  /// As in "slots = 2, order = 0".
  std::string describe(const Selection &selection) const;

private:
  SmallVector<Choice, 0> choices;
  /// For each place that leaves a choice open, in the order of the text.
  SmallVector<unsigned> choiceOfSite;
};

} // namespace mlir::ascend

#endif // ASCEND_TUNING_CHOICESPACE_H
