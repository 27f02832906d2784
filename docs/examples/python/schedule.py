"""Schedules, checks, simulates and emits square.mlir, in an ordinary Python process."""

import sys

import ascend_transform as at
import numpy as np


def make_schedule(slots: int) -> at.Schedule:
    schedule = at.Schedule()
    kernel = schedule.normalize(schedule.get_kernels(schedule.root))
    schedule.multi_buffer(schedule.get_buffers(kernel), slots=slots)
    schedule.plan_memory(kernel)
    schedule.insert_sync(kernel)
    schedule.finalize(kernel)
    return schedule


x = np.linspace(-1, 1, 1024, dtype=np.float32)
cycles = {}
for slots in 1, 2:
    module = at.Module.parse_file(sys.argv[1])
    make_schedule(slots).apply(module)
    at.check(module, strict=True)
    run = at.simulate(module, x, np.zeros_like(x))
    np.testing.assert_array_equal(run.arrays["arg1"], x * x)
    cycles[slots] = run.cycles
assert cycles[2] < cycles[1]

print(make_schedule(2))
print(f"estimated cycles: {cycles[1]} with one slot, {cycles[2]} with two")
print(at.emit(module))
