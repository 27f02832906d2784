"""The CPU time of each loop step and pattern set, on kernels of 25,000 and 100,000 ops."""

import resource
import tempfile
from pathlib import Path

from batch import opt
from reshape import EXACT_SETS, make_script, on_loops, patterns

HEADER = """
!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<*xf32>
func.func @kernel(%px: memref<?xf32, 22>, %py: memref<?xf32, 22>)
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c8 = arith.constant 8 : i32
  %c64 = arith.constant 64 : i32
  %c512 = arith.constant 512 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %px : !gm, memref<?xf32, 22>
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %y, %py : !gm, memref<?xf32, 22>
  %arena = ascend.buffer veccalc bytes 2048 : !ub
  %shared = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %arena, %x, %c512 : !ub, !gm, i32
"""
TILE = """
  %in@ = ascendc.global_tensor.subindex %x[%at@] : !gm, i32, !gm
  %out@ = ascendc.global_tensor.subindex %y[%at@] : !gm, i32, !gm
  %a@ = ascend.buffer veccalc bytes 512 : !ub
  %b@ = ascend.buffer veccalc bytes 256 : !ub
  %w@ = ascend.buffer veccalc bytes 256 : !ub
  ascendc.data_copy_l2 %w@, %x, %c64 : !ub, !gm, i32
  ascendc.data_copy_l2 %a@, %in@, %c64 : !ub, !gm, i32
  ascendc.mul_l2 %b@, %a@, %w@, %c64 : !ub, !ub, !ub, i32
  ascendc.data_copy_l2 %out@, %b@, %c64 : !gm, !ub, i32
"""
ROW = """
  %row@ = ascendc.local_tensor.subindex %arena[%at@] : !ub, i32, !ub
  ascendc.abs_l2 %shared, %row@, %c64 : !ub, !ub, i32
  ascendc.add_l2 %row@, %row@, %shared, %c64 : !ub, !ub, !ub, i32
"""
FOOTER = "ascendc.data_copy_l2 %y, %arena, %c512 : !gm, !ub, i32\nreturn }"


def in_loop(body):
    return f"""
      scf.for %i = %c0 to %c8 step %c1 : i32 {{
        %at@ = arith.muli %i, %c64 : i32 {body}
      }}"""


def make_kernel(shape, ops):
    straight = "%at@ = arith.constant @00 : i32" + TILE
    unit = in_loop(TILE) + in_loop(ROW) if shape == "loops" else straight
    size = sum(bool(line.strip()) for line in unit.splitlines())
    return HEADER + "".join(unit.replace("@", str(n)) for n in range(ops // size)) + FOOTER


def measure(kernel, steps):
    with tempfile.NamedTemporaryFile("w", suffix=".mlir") as script:
        Path(script.name).write_text(make_script(steps, [], normalize=False))
        start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        opt(kernel, f"--schedule={script.name}", "-o", "/dev/null")
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start


EVERY_SET = patterns(*EXACT_SETS, "fast_math")
TRIALS = [
    ("no step", "loops", ""),
    ("coarsen", "loops", on_loops("coarsen", "by 2")),
    ("split", "loops", on_loops("split", "by 2")),
    ("hoist", "loops", on_loops("hoist")),
    ("fuse", "loops", on_loops("fuse")),
    ("peel", "loops", on_loops("peel", "iterations 1")),
    ("every set", "loops", EVERY_SET),
    ("every set", "one block", EVERY_SET),
]
print(f"{'user seconds':<24}{'25,000 ops':>12}{'100,000 ops':>12}")
for name, shape, steps in TRIALS:
    seconds = [measure(make_kernel(shape, ops), steps) for ops in (25_000, 100_000)]
    print(f"{name:<12}{shape:<12}" + "".join(f"{s:12.2f}" for s in seconds), flush=True)
