"""Each misuse of a handle or a script is a clean error, never a crash."""

# RUN: %python %s %S/Inputs/kernels.mlir %t.mlir

import sys
from pathlib import Path

from batch import opt

KERNELS, SCRIPT = Path(sys.argv[1]).read_text(), Path(sys.argv[2])
NORMALIZE = """
%written = transform.ascend.get_kernels %root : (!ops) -> !kernel
%kernel = transform.ascend.normalize %written : !kernel
"""


def refused(message, body, sequences="", arguments=""):
    SCRIPT.write_text(f"""
        !ops = !transform.any_op
        !kernel = !transform.ascend.kernel
        module attributes {{transform.with_named_sequence}} {{
          {sequences}
          transform.named_sequence @__transform_main(%root: !ops {arguments}) {{
            {body}
            transform.yield
          }}
        }}""")
    result = opt(KERNELS, f"--schedule={SCRIPT}", check=False)
    errors = result.stderr.decode()
    assert result.returncode == 1 and message in errors, f"{message}: {errors}"


refused(
    "cannot hold this 'func.func', which is not a kernel",
    """
    %all = transform.structured.match ops{["func.func"]} in %root : (!ops) -> !ops
    transform.cast %all : !ops to !kernel
    """,
)
refused(
    "'!transform.ascend.pipe<mte2>' cannot hold this 'ascendc.data_copy_l2'",
    """
    transform.structured.match ops{["ascendc.data_copy_l2"]} in %root
        : (!ops) -> !transform.ascend.pipe<mte2>
    """,
)
refused(
    "cannot hold a value that is not a buffer",
    """
    %tiles = transform.structured.match ops{["ascendc.local_tensor_auto"]} in %root
        : (!ops) -> !ops
    transform.get_result %tiles[0]
        : (!ops) -> !transform.ascend.buffer
    """,
)
refused(
    "'!transform.ascend.buffer<ub>' cannot hold a buffer in L1",
    NORMALIZE
    + """
    %all = transform.structured.match ops{["ascend.buffer"]} in %root
        : (!ops) -> !ops
    transform.get_result %all[0] : (!ops) -> !transform.ascend.buffer<ub>
    """,
)
refused(
    "cannot hold 0 : i64, which is not a positive 32-bit integer",
    """
    transform.param.constant 0 : i64 -> !transform.ascend.count
    """,
)
refused(
    "expected one of ub, l1, l0a, l0b, l0c, bt, fb",
    """
    transform.ascend.get_buffers %root : (!ops) -> !transform.ascend.buffer<gm>
    """,
)
refused(
    "one of s, v, m, mte1, mte2, mte3, fix",
    """
    transform.ascend.match.pipe %root mte4 : !ops
    """,
)
refused(
    "one of all, outermost, innermost",
    """
    transform.ascend.get_loops %root middle : (!ops) -> !ops
    """,
)
refused(
    "uses a handle invalidated by a previously executed transform op",
    NORMALIZE
    + """
    transform.ascend.plan_memory %written : !kernel
    """,
)
refused(
    "uses a handle invalidated by a previously executed transform op",
    NORMALIZE
    + """
    %tiles = transform.ascend.get_buffers %kernel : (!kernel) -> !transform.ascend.buffer
    transform.ascend.normalize %kernel : !kernel
    transform.ascend.get_readers %tiles : (!transform.ascend.buffer) -> !ops
    """,
)
refused(
    "normalize applies to kernels",
    """
    transform.ascend.normalize %root : !ops
    """,
)
refused(
    "there is no kernel @exponential",
    """
    transform.ascend.get_kernels %root named "exponential" : (!ops) -> !kernel
    """,
)
refused(
    "get_buffers needs transform.ascend.normalize to have run first",
    """
    transform.ascend.get_buffers %root : (!ops) -> !transform.ascend.buffer
    """,
)
refused(
    "this is not a buffer",
    """
    %constants = transform.structured.match ops{["arith.constant"]} in %root
        : (!ops) -> !ops
    %values = transform.get_result %constants[0]
        : (!ops) -> !transform.any_value
    transform.ascend.get_writers %values
        : (!transform.any_value) -> !ops
    """,
)
refused(
    "this 'builtin.module' is not a copy in that direction",
    """
    transform.ascend.match.copy %root from gm : !ops
    """,
)
refused(
    "one for each of the handle's 3 entries, but the parameter holds 2",
    NORMALIZE
    + """
    %tiles = transform.ascend.get_buffers %kernel
        : (!kernel) -> !transform.ascend.buffer<ub>
    %two = transform.param.constant 2 : i64 -> !transform.any_param
    %pair = transform.merge_handles %two, %two : !transform.any_param
    transform.ascend.multi_buffer %tiles slots %pair
        : !transform.ascend.buffer<ub>, !transform.any_param
    """,
)
refused(
    "is given two counts, 2 and 3",
    NORMALIZE
    + """
    %tiles = transform.ascend.get_buffers %kernel
        : (!kernel) -> !transform.ascend.buffer<l1>
    %twice = transform.merge_handles %tiles, %tiles : !transform.ascend.buffer<l1>
    %two = transform.param.constant 2 : i64 -> !transform.any_param
    %three = transform.param.constant 3 : i64 -> !transform.any_param
    %pair = transform.merge_handles %two, %three : !transform.any_param
    transform.ascend.multi_buffer %twice slots %pair
        : !transform.ascend.buffer<l1>, !transform.any_param
    """,
)

# Upstream's interpreter would crash on each of these.
refused("'arith.constant' is not a transform op", "%c = arith.constant 0 : i32")
refused("cannot be the whole payload", "transform.alternatives %root : !ops { ^bb0(%a: !ops): }")
refused(
    "builtin.module",
    """
    %kernels = transform.ascend.get_kernels %root : (!ops) -> !kernel
    %module = transform.get_parent_op %kernels {deduplicate} : (!kernel) -> !ops
    transform.alternatives %module : !ops { ^bb0(%a: !ops): }
    """,
)
refused(
    "calls itself",
    "",
    sequences="""
    transform.named_sequence @again(%op: !ops {transform.readonly}) -> !ops {
      %all = transform.collect_matching @again in %op : (!ops) -> !ops
      transform.yield %all : !ops
    }""",
)
CHAIN = (
    "transform.named_sequence @s0(%op: !ops {transform.readonly}) { transform.yield }"
    + "".join(
        f"""
    transform.named_sequence @s{level + 1}(%op: !ops {{transform.readonly}}) {{
      transform.include @s{level} failures(propagate) (%op) : (!ops) -> ()
      transform.yield
    }}"""
        for level in range(101)
    )
)
refused("more than 100 deep", "", sequences=CHAIN)
refused("but it has 2 arguments", "", arguments=", %extra: !transform.any_param")
