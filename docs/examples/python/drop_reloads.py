"""A transform op that removes a load whose data is still in its buffer."""

import ascend_transform as at


def is_same(a: at.Operation, b: at.Operation) -> bool:
    return (a.name, list(a.operands), dict(a.attributes)) == (
        b.name,
        list(b.operands),
        dict(b.attributes),
    )


def is_reload(load: at.Operation, earlier: list[at.Operation], kernel: at.KernelAnalysis) -> bool:
    """Whether an earlier op made the same copy, and neither end has been written since."""
    ends = kernel.accesses(load)
    for op in reversed(earlier):
        if is_same(op, load):
            return True
        writes = [access for access in kernel.accesses(op) if access.writes]
        if kernel.has_hidden_effects(op) or any(
            kernel.may_conflict(write, end) for write in writes for end in ends
        ):
            return False
    return False


@at.transform_op("transform.example.drop_reloads", reads=["kernels"], modifies_payload=True)
def drop_reloads(
    op: at.Operation, rewriter: at.Rewriter, results: at.TransformResults, state: at.TransformState
) -> None:
    reloads = []
    for function in state.get_payload_ops(op.kernels):
        if function.attributes.get("ascend.stage") != at.StringAttr.get("sequential"):
            raise at.SilenceableFailure("expected a normalized kernel", at=function)
        kernel = at.KernelAnalysis(function)
        seen: dict[at.Block | None, list[at.Operation]] = {}
        for candidate in function.find_all():
            earlier = seen.setdefault(candidate.block, [])
            if kernel.pipe(candidate) == "MTE2" and is_reload(candidate, earlier, kernel):
                reloads.append(candidate)
            else:
                earlier.append(candidate)
    # Nothing changes until nothing can be refused.
    for reload in reloads:
        rewriter.erase_op(reload)
