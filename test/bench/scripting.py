"""What Python costs: mlir-opt's whole process, against the same op in C++."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

RUNS = 9

OPS = """
import ascend_transform as at

@at.transform_op("transform.bench.annotate", reads=["target"], modifies_payload=True)
def annotate(op, rewriter, results, state):
    for target in state.get_payload_ops(op.target):
        target.attributes["seen"] = at.UnitAttr.get()
"""

IN_CPP = 'transform.annotate %target "seen" : !transform.any_op'
IN_PYTHON = "transform.bench.annotate %target : !transform.any_op"

ONCE = """%target = transform.cast %copies : !transform.any_op to !transform.any_op
    {step}"""
FOR_EACH = """transform.foreach %copies : !transform.any_op {{
    ^bb0(%target: !transform.any_op):
      {step}
    }}"""

# The name, the number of ops, how the op is used, and the most that Python may cost.
CASES = [
    ("from an edit to the result", 10, ONCE, 2),
    ("one callback over all ops", 10_000, ONCE, 3),
    ("a callback for each op", 10_000, FOR_EACH, 3),
]


def make_input(size, steps):
    copy = "  ascendc.data_copy_l2 %tile, %x, %n : !ub, !gm, i32\n"
    return f"""
!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
func.func @copies(%tile: !ub, %x: !gm, %n: i32) {{
{copy * size}  return
}}
module attributes {{transform.with_named_sequence}} {{
  transform.named_sequence @__transform_main(%root: !transform.any_op) {{
    %copies = transform.structured.match ops{{["ascendc.data_copy_l2"]}} in %root
        : (!transform.any_op) -> !transform.any_op
    {steps}
    transform.yield
  }}
}}
"""


def run(command, size):
    """The wall and CPU time of one run, in milliseconds."""

    def clocks():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime

    start = clocks()
    output = subprocess.check_output(command)
    elapsed = [1000 * (after - before) for before, after in zip(start, clocks(), strict=True)]
    assert output.count(b"{seen}") == size
    return elapsed


def measure(folder, size, use):
    """The least times of C++ and of Python, which take turns."""
    commands = []
    for step, flags in [(IN_CPP, []), (IN_PYTHON, [f"--ascend-python={folder / 'ops.py'}"])]:
        path = folder / f"input{len(commands)}.mlir"
        path.write_text(make_input(size, use.format(step=step)))
        commands.append(["ascend-opt", path, *flags, "--transform-interpreter"])
    rounds = [[run(command, size) for command in commands] for _ in range(RUNS)]
    return [
        [min(times[side][clock] for times in rounds) for clock in range(2)] for side in range(2)
    ]


def main():
    print(f"CPU milliseconds for the whole process, the least of {RUNS} runs.")
    print(f"{'':28}{'ops':>7}{'C++':>7}{'Python':>8}{'ratio':>7}{'by wall':>9}{'limit':>7}")
    is_within_limits = True
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "ops.py").write_text(OPS)
        for name, size, use, limit in CASES:
            (cpp, cpp_cpu), (python, python_cpu) = measure(Path(scratch), size, use)
            ratios = f"{python_cpu / cpp_cpu:7.2f}{python / cpp:9.2f}"
            print(f"{name:28}{size:7}{cpp_cpu:7.0f}{python_cpu:8.0f}{ratios}{limit:7}")
            is_within_limits &= python_cpu / cpp_cpu <= limit
    return 0 if is_within_limits else 1


if __name__ == "__main__":
    sys.exit(main())
