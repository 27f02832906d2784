"""A handle type for the loops that upstream's `transform.loop.unroll` is safe on."""

import ascend_transform as at


def is_constant(value: at.Value) -> bool:
    return isinstance(value.owner, at.Operation) and value.owner.name == "arith.constant"


@at.handle_type("transform.example.constant_loop")
def constant_loop(payload: list[at.Operation]) -> None:
    for op in payload:
        if op.name != "scf.for" or not all(map(is_constant, op.operands[:3])):
            raise at.SilenceableFailure("expected a loop with constant bounds and step", at=op)
