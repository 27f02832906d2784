# RUN: %python %s
"""What a prototype can ask of a kernel."""

import unittest

import ascend_transform as at

# Each iteration loads row i, squares it, and stores it as row i + 2.
RECURRENCE = """
!gm = !ascendc.global_tensor<*xf32>
!ub = !ascendc.local_tensor<64xf32>
func.func @recurrence(%rows: memref<?xf32, 22> loc("rows"), %n: i32,
    %ffts: memref<?xui64, 22> {emitasc.kernel_arg = #emitasc<kernel_arg ffts_addr>})
    attributes {ascendc.global, ascend.stage = "sequential"} {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c10 = arith.constant 10 : i32
  %c64 = arith.constant 64 : i32
  %c128 = arith.constant 128 : i32
  %x = ascendc.global_tensor : !gm
  ascendc.global_tensor.set_global_buffer %x, %rows : !gm, memref<?xf32, 22>
  scf.for %i = %c0 to %c10 step %c1 : i32 {
    %a = ascend.buffer veccalc bytes 256 : !ub
    %b = ascend.buffer veccalc bytes 256 : !ub
    %row = arith.muli %i, %c64 : i32
    %later = arith.addi %row, %c128 : i32
    %from = ascendc.global_tensor.subindex %x[%row] : !gm, i32, !gm
    %to = ascendc.global_tensor.subindex %x[%later] : !gm, i32, !gm
    ascendc.data_copy_l2 %a, %from, %c64 : !ub, !gm, i32
    ascendc.mul_l2 %b, %a, %a, %c64 : !ub, !ub, !ub, i32
    ascendc.data_copy_l2 %to, %b, %c64 : !gm, !ub, i32
  }
  emitc.verbatim "Anything();"
  return
}
"""


class Analysis(unittest.TestCase):
    def setUp(self):
        self.module = at.Module.parse(RECURRENCE)
        (self.function,) = at.get_kernels(self.module)
        (self.loop,) = self.function.find_all("scf.for")
        self.load, self.square, self.store = self.loop.find_all()[-4:-1]
        self.kernel = at.KernelAnalysis(self.function)

    def test_arguments(self):
        arguments = at.get_kernel_arguments(self.module)
        self.assertEqual(
            [(a.name, str(a.type), a.is_ffts_addr) for a in arguments],
            [
                ("rows", "memref<?xf32, 22>", False),
                (None, "i32", False),
                (None, "memref<?xui64, 22>", True),
            ],
        )
        self.assertRaisesRegex(ValueError, "recurrence", at.get_kernel_arguments, self.module, "x")

    def test_needs_synchronization(self):
        self.assertTrue(at.needs_synchronization(self.module))
        self.function.attributes["ascend.stage"] = at.StringAttr.get("synchronized")
        self.assertFalse(at.needs_synchronization(self.module))
        automatic = "func.func @f() { %t = ascendc.local_tensor_auto() : <8xf32> return }"
        self.assertTrue(at.needs_synchronization(at.Module.parse(automatic)))

    def test_pipes(self):
        ops = [self.load, self.square, self.store, self.loop, self.loop.next]
        self.assertEqual(list(map(self.kernel.pipe, ops)), ["MTE2", "V", "MTE3", None, None])
        self.assertFalse(self.kernel.has_hidden_effects(self.load))
        self.assertTrue(self.kernel.has_hidden_effects(self.loop.next))

    def test_footprints(self):
        def describe(a):
            return a.memory, a.reads, a.writes, a.offset, a.bytes, a.first_byte, a.last_byte

        write, read = self.kernel.accesses(self.load)
        self.assertEqual(describe(write), ("UB", False, True, 0, 256, 0, 255))
        self.assertEqual(describe(read), ("GM", True, False, None, 256, 0, 2559))
        self.assertEqual(read.root, at.get_kernel_arguments(self.module)[0].value)

    def test_dependences(self):
        self.assertTrue(self.kernel.depends_on(self.square, self.load))
        self.assertFalse(self.kernel.depends_on(self.store, self.load))
        self.assertTrue(self.kernel.depends_on(self.loop.next, self.load))
        self.assertEqual(self.kernel.distance(self.load, self.store, self.loop), 2)
        self.assertIsNone(self.kernel.distance(self.load, self.square, self.loop))

    def test_it_follows_changes(self):
        old, _ = self.kernel.accesses(self.load)
        self.store.operands[0] = self.load.operands[1]
        self.assertTrue(self.kernel.depends_on(self.store, self.load))
        self.assertRaisesRegex(ValueError, "before a change", self.kernel.may_conflict, old, old)

    def test_misuse(self):
        self.assertRaisesRegex(at.MLIRError, "not a kernel", at.KernelAnalysis, self.loop)
        self.assertRaisesRegex(
            ValueError, "not in the kernel", self.kernel.pipe, self.function.parent
        )
        with self.assertRaisesRegex(ValueError, "holds both"):
            self.kernel.distance(self.load, self.loop.next, self.loop)


unittest.main()
