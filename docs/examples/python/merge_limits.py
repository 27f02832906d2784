"""A rewrite pattern: `t = min(x, a); t = min(t, b)` becomes `t = min(x, min(a, b))`."""

import ascend_transform as at


def get_constant(value: at.Value) -> float:
    """The number, or else NaN, which is neither less nor more than any."""
    if isinstance(value.owner, at.Operation) and value.owner.name == "arith.constant":
        number = value.owner.attributes["value"]
        if isinstance(number, at.FloatAttr):
            return number.value
    return float("nan")


@at.pattern_op("transform.example.merge_limits", root="ascendc.mins_l2")
def merge_limits(second: at.Operation, rewriter: at.Rewriter) -> None:
    first = second.previous
    if first is None or first.name != second.name:
        return
    tile, source, limit, count = first.operands
    destination, partial, other_limit, other_count = second.operands
    if (destination, partial, other_count) != (tile, tile, count):
        return
    if dict(first.attributes) != dict(second.attributes):
        return

    if get_constant(other_limit) < get_constant(limit):
        second.operands[1] = source
        rewriter.erase_op(first)
    elif get_constant(limit) < get_constant(other_limit):
        rewriter.erase_op(second)
