# RUN: %python %s %source/docs/examples/python/square.mlir
"""Building, applying and simulating schedules in an ordinary Python process."""

import re
import sys
import unittest
from pathlib import Path

import ascend_transform as at
import numpy as np

SQUARE = sys.argv.pop()
ANY_OP = "!transform.any_op"

SUMS = """
func.func @f(%a: i32) -> i32 {
  %0 = arith.addi %a, %a : i32
  %1 = arith.addi %a, %a : i32
  %2 = arith.muli %0, %1 : i32
  return %2 : i32
}
"""

SCALE = """
!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<8xf32>
!ptr = memref<?xf32, 22>
func.func @scale(%from: !ptr loc("x"), %to: !ptr loc("y"), %factor: f32 loc("factor"))
    attributes {ascendc.aicore, ascendc.global} {
  %n = arith.constant 8 : i32
  %x = ascendc.global_tensor : !gm
  %y = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %from : !gm, !ptr
  ascendc.global_tensor.set_global_buffer %y, %to : !gm, !ptr
  %a = ascendc.local_tensor_auto() : <8xf32>
  ascendc.data_copy_l2 %a, %x, %n : !ub, !gm, i32
  ascendc.muls_l2 %a, %a, %factor, %n {isSetMask} : !ub, !ub, f32, i32
  ascendc.data_copy_l2 %y, %a, %n : !gm, !ub, i32
  return
}
"""

seen = []


@at.transform_op("transform.test.record", reads=["target"])
def record(op, rewriter, results, state):
    seen.append([target.name for target in state.get_payload_ops(op.target)])


@at.transform_op("transform.test.finish", consumes=["kernels"], produces=["finished"])
def finish(op, rewriter, results, state):
    """Calls the built-in steps, and recovers from the refusal of one."""
    steps = at.Steps(state)
    kernels = state.get_payload_ops(op.kernels)
    try:
        steps.insert_sync(kernels)
    except at.SilenceableFailure as refusal:
        seen.append(str(refusal))
    kernels = steps.normalize(kernels)
    steps.multi_buffer(steps.get_buffers(kernels), slots=2)
    steps.plan_memory(kernels)
    steps.insert_sync(kernels)
    steps.finalize(kernels)
    results.set_ops(op.finished, kernels)


class Building(unittest.TestCase):
    def setUp(self):
        self.schedule = at.Schedule()
        self.function = self.schedule.match(self.schedule.root, "func.func")
        seen.clear()

    def record(self, handle):
        self.schedule.op("transform.test.record", handle)

    def apply(self):
        """Runs the schedule as printed, so that its text is tested too."""
        module = at.Module.parse(SUMS)
        module.apply_script(at.Module.parse(str(self.schedule)))
        return [op.name for op in module.body.operations[0].find_all()]

    def test_handles(self):
        s = self.schedule
        sums = s.cast(s.match(self.function, "arith.addi"), at.OperationType.get("arith.addi"))
        self.record(s.get_parent_op(sums, "func.func", deduplicate=True))
        self.record(s.get_parent_op(sums, nth_parent=2))
        self.record(s.merge_handles(self.function, s.root, self.function, deduplicate=True))
        self.record(*s.replicate(sums, self.function))
        self.apply()
        function, module = "func.func", "builtin.module"
        self.assertEqual(seen, [[function], [module] * 2, [function, module], [function] * 2])

    def test_control_flow(self):
        s = self.schedule
        with s.named_sequence("parent", results=[ANY_OP]) as parent:
            parent.yield_(s.get_parent_op(*parent.arguments))
        with s.foreach(s.match(self.function, "arith.addi"), results=[ANY_OP]) as loop:
            self.record(*loop.arguments)
            loop.yield_(*s.include(parent, *loop.arguments))
        with s.sequence(*loop.results, suppress=True) as body:
            s.get_parent_op(*body.arguments, "scf.for")
            self.record(*body.arguments)
        self.apply()
        self.assertEqual(seen, [["arith.addi"], ["arith.addi"], ["func.func"] * 2])

    def test_patterns(self):
        with self.schedule.apply_patterns(self.function, apply_cse=True):
            self.schedule.op("transform.apply_patterns.canonicalization")
        self.assertEqual(self.apply(), ["arith.addi", "arith.muli", "func.return"])

    def test_pass_with_options(self):
        s = self.schedule
        options = {"top-down": False, "max-iterations": s.param(3)}
        s.apply_registered_pass(
            s.apply_registered_pass(self.function, "canonicalize", options), "cse"
        )
        self.assertIn('options = {"max-iterations" = %1, "top-down" = false}', str(s))
        self.assertEqual(self.apply(), ["arith.addi", "arith.muli", "func.return"])

    def test_pdl(self):
        pattern = """pdl.pattern @product : benefit(1) {
          %operands = operands
          %types = types
          %op = operation "arith.muli"(%operands : !pdl.range<value>) -> (%types : !pdl.range<type>)
          rewrite %op with "transform.dialect"
        }"""
        with self.schedule.with_pdl_patterns(self.function, pattern) as body:
            self.record(self.schedule.pdl_match(*body.arguments, "product"))
        self.apply()
        self.assertEqual(seen, [["arith.muli"]])

    def test_a_refusal_points_at_the_python_line(self):
        self.schedule.get_parent_op(self.function, "scf.for")
        line = sys._getframe().f_lineno - 1
        with self.assertRaisesRegex(at.MLIRError, f"schedule.py:{line}:0: error: could not find"):
            self.schedule.apply(at.Module.parse(SUMS))

    def test_an_invalid_op_is_not_added(self):
        before = str(self.schedule)
        with self.assertRaisesRegex(at.MLIRError, "'transform.cast' op"):
            self.schedule.op("transform.cast")
        self.assertEqual(str(self.schedule), before)

    def test_a_taken_name_raises_and_spoils_nothing(self):
        for name in "transform.test.record", "transform.structured.match":
            with self.assertRaisesRegex(at.MLIRError, f"cannot define '{name}'"):
                at.transform_op(name)(record)
        at.Type.parse(ANY_OP, at.Context())


class Kernels(unittest.TestCase):
    def test_steps_from_a_callback(self):
        seen.clear()
        schedule, module = at.Schedule(), at.Module.parse_file(SQUARE)
        kernel = schedule.get_kernels(schedule.root)
        before = schedule.snapshot(kernel)
        (finished,) = schedule.op("transform.test.finish", kernel, results=[kernel.type])
        schedule.assert_equivalent(finished, before)
        schedule.apply(module)
        self.assertIn("normalize", seen[0])
        self.assertFalse(at.needs_synchronization(module))
        self.assertEqual(at.check(module, strict=True), [])

        for wait in module.operation.find_all("ascendc.wait_flag"):
            module.rewriter.erase_op(wait)
        self.assertRaisesRegex(at.MLIRError, "race|double-set", at.check, module)
        x = np.ones(1024, np.float32)
        self.assertRaisesRegex(at.MLIRError, "race|double-set", at.simulate, module, x, x.copy())

    def test_choose(self):
        s, module = at.Schedule(), at.Module.parse_file(SQUARE)

        def candidate(kernel, slots):
            s.multi_buffer(s.get_buffers(kernel), slots)
            s.plan_memory(kernel)
            s.insert_sync(kernel)
            return kernel

        s.choose(s.normalize(s.get_kernels(s.root)), candidate, slots=[1, 2])
        s.apply(module)
        buffers = module.operation.find_all("ascend.buffer")
        self.assertEqual([buffer.attributes["slots"].value for buffer in buffers], [2, 2])

    def test_every_step_has_a_method(self):
        reference = Path(SQUARE).parents[2] / "reference" / "transform.md"
        names = set(re.findall(r"^#+ `transform\.ascend\.([\w.]+)`", reference.read_text(), re.M))
        self.assertIn("pipeline", names)
        self.assertEqual({n for n in names if not hasattr(at.Schedule, n.replace(".", "_"))}, set())

    def test_simulate(self):
        module = at.Module.parse(SCALE)
        x = np.arange(16, dtype=np.float32)[::2]
        y = np.full(10, 7, np.float32)
        run = at.simulate(module, x, y, np.float32(0.5))
        np.testing.assert_array_equal(run.arrays["y"], [*x / 2, 7, 7])
        np.testing.assert_array_equal(y, 7)
        self.assertGreaterEqual(run.cycles, run.bound)
        np.testing.assert_array_equal(at.simulate(module, x, x, 3).arrays["x"], x * 3)

        self.assertRaisesRegex(TypeError, "takes .'x', 'y', 'factor'.", at.simulate, module, x)
        self.assertRaisesRegex(ValueError, "overlap", at.simulate, module, y, y[1:], 1)
        self.assertRaisesRegex(at.MLIRError, "out-of-bounds", at.simulate, module, x[:4], y, 1)
        self.assertRaisesRegex(at.MLIRError, "float64", at.simulate, module, x.astype(float), y, 1)


unittest.main()
