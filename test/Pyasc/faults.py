# RUN: %python %s %t
"""Faults are exceptions and warnings at the kernel's lines."""

# isort: off
import vendor

import unittest

import asc
import kernels
import numpy as np
from ascend_transform import pyasc
from kernels import get_last_frame, line_of

x = np.zeros(4096, np.float32)


@pyasc.check(
    strict=True,
)
@asc.jit
def hangs():
    asc.wait_flag(asc.HardEvent.MTE2_V, 0)  # wait


@asc.jit
def too_big(x: asc.GlobalAddress):
    x_gm = asc.GlobalTensor()
    x_gm.set_global_buffer(x)
    tile = asc.LocalTensorAuto(x.dtype, 65536)  # tile
    asc.data_copy(tile, x_gm, count=65536)
    asc.data_copy(x_gm, tile, count=65536)


class Faults(unittest.TestCase):
    def fails(self, action, *args, **kwargs):
        try:
            action(*args, **kwargs)
        except pyasc.KernelError as error:
            return error
        self.fail("no KernelError")

    def test_line_is_right_under_any_decorators(self):
        error = self.fails(hangs.translate)
        self.assertEqual(get_last_frame(error), (__file__, line_of("wait", __file__)))
        self.assertRegex(error.errors[0].message, "^deadlock")

    def test_faulty_kernel_never_reaches_the_vendor_or_its_cache(self):
        vendor.launch(kernels.racy, x)
        before = vendor.count_compiles()
        error = self.fails(vendor.launch, pyasc.check(kernels.racy), x)
        self.assertEqual(get_last_frame(error), (kernels.__file__, line_of("race")))
        self.assertEqual(vendor.count_compiles(), before)

    def test_covered_race_is_a_warning_only_with_auto_sync(self):
        with self.assertWarnsRegex(pyasc.KernelWarning, "^race") as caught:
            pyasc.check(kernels.no_barrier).translate()
        self.assertEqual((caught.filename, caught.lineno), (kernels.__file__, line_of("covered")))
        self.fails(pyasc.check(kernels.no_barrier).translate, auto_sync=False)
        self.fails(pyasc.check(kernels.no_barrier, strict=True).translate)

    def test_refusal_points_at_the_kernel(self):
        error = self.fails(pyasc.schedule(too_big).translate, x)
        self.assertEqual(get_last_frame(error)[0], __file__)
        self.assertIn(f":{line_of('tile', __file__)}:", str(error))

    def test_simulator_fault_leaves_the_arrays(self):
        y = np.ones(4096, np.float32)
        error = self.fails(pyasc.simulate(kernels.scale)[1], x[:2048], y, 2.0, 4)
        self.assertRegex(error.errors[0].message, "^out-of-bounds")
        self.assertEqual(get_last_frame(error), (kernels.__file__, line_of("load")))
        self.assertTrue((y == 1).all())

    def test_misuse(self):
        with self.assertRaisesRegex(TypeError, "@asc.jit"):
            pyasc.schedule(print)
        script = vendor.scratch / "broken.mlir"
        script.write_text("module { oops }")
        error = self.fails(pyasc.schedule(kernels.racy, script=script).translate, x)
        self.assertEqual((error.errors[0].file, error.errors[0].line), (str(script), 1))


unittest.main(argv=["faults"])
