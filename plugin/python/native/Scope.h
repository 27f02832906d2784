//===- Scope.h - References to IR that know when it is gone ---------------===//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Python may keep an op for ever, while MLIR frees it when it is erased. So
// each reference names a scope, through which all changes go and which it asks
// before every use.

#ifndef PLUGIN_PYTHON_NATIVE_SCOPE_H
#define PLUGIN_PYTHON_NATIVE_SCOPE_H

#include "Context.h"
#include "mlir-c/Rewrite.h"

namespace mlir::ascend::python {

/// The IR that one callback may see, or that one `Module` owns.
class Scope {
public:
  /// With a null `rewriter`, the IR may only be read.
  Scope(ContextRef context, MlirRewriterBase rewriter)
      : context(std::move(context)), rewriter(rewriter) {}
  /// Takes `module` over.
  Scope(ContextRef context, MlirModule module);
  Scope(const Scope &) = delete;
  ~Scope();

  /// Throws unless the scope's IR may be used now.
  void checkOpen() const;
  void close() { state = State::Closed; }

  /// How many things have been erased that had this address.
  uint32_t getGeneration(const void *address) const;
  /// Counts changes, so that an analysis can tell when it is out of date.
  uint64_t getVersion() const { return version; }

  /// The rewriter, for a change to `op` or to what it holds directly.
  MlirRewriterBase startChange(MlirOperation op);
  /// The rewriter, for taking `op` out of its place.
  MlirRewriterBase startRemoval(MlirOperation op);
  /// Call it just before `op` is erased.
  void markErased(MlirOperation op);

  /// Runs `change`, which may do anything within `root` unseen, without the
  /// GIL. References stay valid to the ops and blocks that it leaves in place.
  void runUnseen(MlirOperation root, const std::function<void()> &change);

  const ContextRef context;
  /// Null in a callback's scope.
  const MlirModule module = {};

private:
  enum class State { Open, Busy, Closed } state = State::Open;
  MlirRewriterBase rewriter;
  std::unordered_map<const void *, uint32_t> generations;
  uint64_t version = 0;
};

using ScopeRef = std::shared_ptr<Scope>;

/// An op or a block.
template <typename Raw>
struct Reference {
  Reference(ScopeRef scope, Raw raw)
      : scope(std::move(scope)), raw(raw),
        generation(this->scope->getGeneration(raw.ptr)) {}

  bool isErased() const { return scope->getGeneration(raw.ptr) != generation; }

  /// Throws if it is gone.
  Raw get() const {
    scope->checkOpen();
    if (isErased())
      throw std::runtime_error(std::is_same_v<Raw, MlirOperation>
                                   ? "this op was erased"
                                   : "this block was erased");
    return raw;
  }

  /// Also throws if it is not of `expected`.
  Raw in(const ScopeRef &expected) const {
    Raw checked = get();
    if (scope != expected)
      throw py::value_error("this belongs to another module or callback");
    return checked;
  }

  bool operator==(const Reference &other) const {
    scope->checkOpen();
    other.scope->checkOpen();
    return scope == other.scope && raw.ptr == other.raw.ptr &&
           generation == other.generation;
  }
  size_t hash() const { return std::hash<void *>()(raw.ptr) >> 4; }

  ScopeRef scope;
  Raw raw;
  uint32_t generation;
};

using Operation = Reference<MlirOperation>;
using Block = Reference<MlirBlock>;

/// Known by its owner and its place there, as it lives as long as they do.
struct Value {
  Value(const ScopeRef &scope, MlirValue value);

  const ScopeRef &getScope() const;
  MlirValue get() const { return in(getScope()); }
  MlirValue in(const ScopeRef &expected) const;
  bool operator==(const Value &) const = default;

  std::variant<Operation, Block> owner;
  intptr_t number;
};

struct OpOperand {
  Operation owner;
  intptr_t number;
};

struct Region {
  MlirRegion get() const { return mlirOperationGetRegion(owner.get(), number); }

  Operation owner;
  intptr_t number;
};

struct Module {
  MlirModule get() const {
    scope->checkOpen();
    return scope->module;
  }

  ScopeRef scope;
};

struct Rewriter {
  ScopeRef scope;
  /// The op that a pattern is matching.
  std::optional<Operation> root;
};

std::string_view getName(MlirOperation op);
/// Whether `op` is `ancestor` or lies within it.
bool isWithin(MlirOperation op, MlirOperation ancestor);
/// Visits `root` and the ops within it, in pre-order.
void forEachOp(MlirOperation root,
               const std::function<void(MlirOperation)> &visit);
std::vector<MlirBlock> getBlocks(MlirRegion region);
/// Raises MLIRError if `op` is not valid.
void verify(const Operation &op);

} // namespace mlir::ascend::python

#endif // PLUGIN_PYTHON_NATIVE_SCOPE_H
