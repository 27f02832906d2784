"""Our passes find the same misuse of consumed handles as upstream's expensive checks."""

# RUN: %python %s %t.mlir

import sys
from pathlib import Path

import large_kernels
from batch import opt
from reshape import make_script

SCRIPT = Path(sys.argv[1])
KERNEL = large_kernels.function(large_kernels.nest(2) + large_kernels.nest(1))
BUFFERS = "!transform.ascend.buffer"
HANDLES = f"""
%loops = transform.ascend.get_loops %kernel : (!kernel) -> !ops
%outer, %inner, %other = transform.split_handle %loops : (!ops) -> (!ops, !ops, !ops)
%tiles = transform.ascend.get_buffers %inner : (!ops) -> {BUFFERS}
%declarations = transform.get_defining_op %tiles : ({BUFFERS}) -> !ops
"""
ROTATE = f"transform.ascend.multi_buffer %tiles slots 2 : {BUFFERS}\n"
STALE = "uses a handle invalidated by a previously executed transform op"


def unroll(handle):
    return f"transform.ascend.unroll {handle} by 2 : (!ops) -> (!ops, !ops)\n"


def use(handle):
    return f"transform.cast {handle} : !ops to !ops\n"


def for_each(handle, body):
    return f"transform.foreach {handle} : !ops {{\n^bb0(%one: !ops):\n{body}}}\n"


def merged(*handles):
    return f"%merged = transform.merge_handles {', '.join(handles)} : !ops\n"


def expect(message, steps, upstream_too=True):
    SCRIPT.write_text(make_script(HANDLES + steps, []))
    preload = f"--transform-preload-library=transform-library-paths={SCRIPT}"
    runs = [[f"--schedule={SCRIPT}"], [preload, "--transform-interpreter"]]
    for flags in runs[: 1 + upstream_too]:
        result = opt(KERNEL, *flags, check=False)
        errors = result.stderr.decode()
        assert result.returncode == bool(message) and message in errors, (flags, steps, errors)


# What lies around or beside the consumed payload stays valid.
expect("", unroll("%inner") + use("%outer") + unroll("%other"))
expect("", ROTATE + use("%inner"))
# Each iteration has new handles.
FIND = "%own = transform.cast %one : !ops to !ops\n"
expect("", merged("%inner", "%other") + for_each("%merged", FIND + unroll("%own")))
expect("", merged("%inner", "%other") + for_each("%merged", unroll("%one")))

expect(STALE, unroll("%outer") + use("%inner"))
expect(STALE, unroll("%other") + use("%loops"))
expect(STALE, unroll("%outer") + ROTATE)
expect(STALE, ROTATE + use("%declarations"))
expect(STALE, for_each("%other", FIND + unroll("%own") + use("%one")))

UPSTREAM = "transform.loop.coalesce %merged : (!ops) -> !ops\n"
expect("points to a payload entity more than once", merged("%other", "%other") + UPSTREAM)
expect("an ancestor payload operation before its descendant", merged("%outer", "%inner") + UPSTREAM)

# Upstream would read the erased op.
PLAN = """
transform.ascend.plan_memory %kernel : !kernel
transform.ascend.insert_sync %kernel : !kernel
"""
FINALIZE = "transform.ascend.finalize %kernel : !kernel\n"
expect(
    "an earlier iteration of 'foreach' erased",
    PLAN + for_each("%declarations", FINALIZE),
    upstream_too=False,
)
