"""Scripts for the tests of the loop steps and the pattern sets."""

import tempfile
from pathlib import Path

from batch import opt

EXACT_SETS = (
    "forward_stores",
    "dead_writes",
    "repeats",
    "merge_adjacent",
    "in_place",
    "in_place_loaded",
    "share_scratch",
    "shrink_buffers",
)
SYNCHRONIZE = """
  transform.ascend.plan_memory %kernel drop_slots : !kernel
  transform.ascend.insert_sync %kernel : !kernel
  transform.ascend.finalize %kernel : !kernel
"""
FINISH = SYNCHRONIZE + "transform.ascend.check %kernel {strict, scheduled} : !kernel\n"


def patterns(*names):
    sets = "".join(f"transform.apply_patterns.ascend.{name}\n" for name in names)
    return f"transform.apply_patterns to %kernel {{ {sets} }} : !kernel\n"


def on_loops(op, options=""):
    """The op on every loop that does not refuse it."""
    results = {"coarsen": 2, "split": 2, "unroll": 2, "interleave": 2, "fuse": 1}.get(op, 0)
    signature = f"(!ops) -> ({', '.join(['!ops'] * results)})" if results else "!ops"
    return f"""
      transform.sequence %kernel : !kernel failures(propagate) {{
      ^bb0(%scope: !kernel):
        %loops = transform.ascend.get_loops %scope : (!kernel) -> !ops
        transform.ascend.{op} %loops {options} where_legal : {signature}
      }}
    """


def make_script(steps, launches, normalize=True):
    """Applies `steps`, and gives each of `launches` to an assert_equivalent."""
    checks = "".join(
        f"transform.ascend.assert_equivalent %kernel, %before {launch}"
        " : !kernel, !transform.any_param\n"
        for launch in launches
    )
    snapshot = "%before = transform.ascend.snapshot %kernel : (!kernel) -> !transform.any_param"
    kernels = "transform.ascend.get_kernels %root : (!ops) -> !kernel"
    if normalize:
        kernels = "transform.ascend.normalize %written : !kernel"
    return f"""
      !kernel = !transform.ascend.kernel
      !ops = !transform.any_op
      module attributes {{transform.with_named_sequence}} {{
        transform.named_sequence @__transform_main(%root: !ops) {{
          %written = transform.ascend.get_kernels %root : (!ops) -> !kernel
          %kernel = {kernels}
          {snapshot if launches else ""}
          {steps}
          {checks}
          transform.yield
        }}
      }}"""


def schedule(module, script, *flags):
    """The module after the script."""
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as file:
        Path(file.name).write_text(script)
        return opt(module, f"--schedule={file.name}", *flags).stdout.decode()
