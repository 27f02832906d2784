//===- World.h - The executions that agree on their flags and queues ------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ASCEND_LIB_ANALYSIS_CHECK_WORLD_H
#define ASCEND_LIB_ANALYSIS_CHECK_WORLD_H

#include "Pending.h"
#include "TPipe.h"

namespace mlir::ascend::check {

/// A flag that is set.
struct Raised {
  PipePair pair;
  /// A constant, or a `Rotation`.
  Term id;
  /// Its bit of `Knowledge`.
  unsigned bit;
  Operation *setter;
};

/// The id `first + turn mod period`.
struct Rotation {
  static std::optional<Rotation> match(const Term &id);
  bool sharesIdsWith(const Rotation &other) const {
    return first == other.first && period == other.period;
  }
  Term getId(int64_t ahead) const { return first + mod(turn + ahead, period); }

  int64_t first, period;
  Term turn;
};

/// Worlds that differ in their flags, their TPipe or their pinned symbols are
/// kept apart. That is how two tests of one condition stay correlated.
struct World {
  Facts facts;
  /// Ordered by the symbols' age.
  SmallVector<std::pair<const Atom *, int64_t>, 4> pinned;
  TPipe tpipe;
  SmallVector<Raised, 0> flags;
  Pending pending;

  std::optional<Term> getPinned(const Atom *symbol) const;
  /// Gives `symbol` a value, or none.
  void pin(const Atom *symbol, std::optional<int64_t> value);
  /// `term` with the values of the pinned symbols.
  Term resolve(const Term &term) const;
  /// Replaces a symbol everywhere. False if the world turns out to be empty.
  bool replace(History &history, const Atom *symbol, const Term &value);

  /// Renames the flags of `pair` so that each is `id` if it is spelled the
  /// same. If that cannot be done, gives the term whose value is in the way.
  std::optional<Term> spellLike(PipePair pair, const Term &id);
  Raised *findFlag(PipePair pair, const Term &id);
  /// False if too many flags are set.
  bool set(PipePair pair, const Term &id, Operation *setter);
  void wait(Raised &flag);
  void barrier(std::optional<Pipe> pipe);

  /// Takes in the executions of `other`, which is then spent, and says whether
  /// any were new. Gives nothing if the two must be kept apart.
  std::optional<bool> absorb(History &history, World &other, Merge merge,
                             bool takesForms = true);
};

using Worlds = SmallVector<World, 0>;

} // namespace mlir::ascend::check

#endif // ASCEND_LIB_ANALYSIS_CHECK_WORLD_H
