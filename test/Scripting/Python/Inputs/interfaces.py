"""Ops in upstream's form, and ops that rewrite and call steps, for interfaces.mlir."""

import ascend_transform as at

# Made in no input's context, yet usable in all.
I64 = at.IntegerType.get_signless(64)


class Swap(at.TransformOpInterface):
    """Swaps the operands of the ops in its second handle, which alone it consumes."""

    @staticmethod
    def apply(op, rewriter, results, state):
        (tag,) = state.get_params(op.operands[0])
        swapped = []
        for target in state.get_payload_ops(op.operands[1]):
            if len(target.operands) != 2:
                return at.DiagnosedSilenceableFailure.SilenceableFailure
            with at.InsertionPoint(target):
                new = at.Operation.create(
                    target.name, [target.result.type], target.operands[::-1], {"tag": tag}
                )
            rewriter.replace_op(target, new)
            swapped.append(new)
        results.set_ops(op.results[0], swapped)
        results.set_values(op.results[1], [new.result for new in swapped])
        return at.DiagnosedSilenceableFailure.Success

    @staticmethod
    def allow_repeated_handle_operands(op):
        return False


class SwapEffects(at.MemoryEffectsOpInterface):
    @staticmethod
    def get_effects(op, effects):
        at.only_reads_handle(op.op_operands[:1], effects)
        at.consumes_handle(op.op_operands[1:], effects)
        at.produces_handle(op.results, effects)
        at.modifies_payload(effects)


Swap.attach("transform.py.swap")
SwapEffects.attach("transform.py.swap")


class Width(at.TransformOpInterface):
    @staticmethod
    def apply(op, rewriter, results, state):
        types = [value.type for value in state.get_payload_values(op.operands[0])]
        results.set_params(op.result, [at.IntegerAttr.get(I64, t.width) for t in types if t != I64])

    @staticmethod
    def get_effects(op):
        return (
            at.only_reads_handle(op.op_operands)
            + at.produces_handle(op.results)
            + at.only_reads_payload()
        )


Width.attach("transform.py.narrow_widths")
at.MemoryEffectsOpInterface.attach("transform.py.narrow_widths", target=Width)


def bypass(op, rewriter):
    rewriter.replace_op(op, [op.operands[0]])


class BypassByAttribute(at.PatternDescriptorOpInterface):
    @staticmethod
    def populate_patterns(op, patterns):
        patterns.add(op.attributes["name"].value, bypass)


class BypassByParameter(at.PatternDescriptorOpInterface):
    @staticmethod
    def populate_patterns_with_state(op, patterns, state):
        for name in state.get_params(op.operands[0]):
            patterns.add(name.value, bypass)


BypassByAttribute.attach("transform.py.bypass")
BypassByParameter.attach("transform.py.bypass_named")


@at.handle_type("transform.py.even", holds="params")
def even(params):
    for param in params:
        if param.value % 2:
            raise at.SilenceableFailure(f"{param.value} is odd")


@at.transform_op("transform.py.renew", reads=["target"], modifies_payload=True)
def renew(op, rewriter, results, state):
    for old in state.get_payload_ops(op.target):
        new = old.clone(at.InsertionPoint(old))
        new.attributes["twice" if "once" in old.attributes else "once"] = at.UnitAttr.get()
        rewriter.replace_op(old, new)


@at.transform_op("transform.py.unroll", reads=["loops"], modifies_payload=True)
def unroll(op, rewriter, results, state):
    """References outlive a step unless it erases what they name."""
    steps = at.Steps(state)
    for loop in state.get_payload_ops(op.loops):
        function = loop.parent
        steps.op("transform.loop.unroll", loop, attributes={"factor": 2})
        function.attributes["loop_is_gone"] = at.BoolAttr.get(loop.is_erased)


@at.transform_op("transform.py.find_loop", reads=["target"], produces=["loop"])
def find_loop(op, rewriter, results, state):
    (loops,) = at.Steps(state).op(
        "transform.get_parent_op",
        state.get_payload_ops(op.target),
        results=["!transform.any_op"],
        attributes={"op_name": "scf.for"},
    )
    results.set_ops(op.loop, loops)
