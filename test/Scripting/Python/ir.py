# RUN: %python %s
"""The IR layer, in an ordinary Python process."""

import gc
import unittest

import ascend_transform as at

LOOP = """
func.func @f(%a: i32, %n: index) -> i32 {
  %one = arith.constant 1 : i32
  %sum = scf.for %i = %n to %n step %n iter_args(%x = %a) -> i32 {
    %next = arith.addi %x, %one : i32
    scf.yield %next : i32
  }
  return %sum : i32
}
"""


class OnLoop(unittest.TestCase):
    def setUp(self):
        self.module = at.Module.parse(LOOP)
        self.function, self.one, self.loop, self.add, *_ = self.module.operation.find_all()


class Reading(OnLoop):
    def test_structure(self):
        body = self.loop.regions[0].blocks[0]
        self.assertEqual([op.name for op in body.operations], ["arith.addi", "scf.yield"])
        self.assertEqual(
            (body.owner, self.add.block, self.add.parent), (self.loop, body, self.loop)
        )
        self.assertEqual(list(self.add.operands), [body.arguments[1], self.one.result])
        self.assertEqual((body.arguments[1].owner, body.arguments[1].number), (body, 1))
        uses = [(use.owner, use.operand_number) for use in self.one.result.uses]
        self.assertEqual(uses, [(self.add, 1)])
        self.assertEqual(len({self.one, self.add.operands[1].owner}), 1)
        self.assertEqual(self.one.location.position[1:], (3, 10))
        self.assertEqual((self.one.previous, self.one.next), (None, self.loop))
        root = self.module.operation
        self.assertEqual((root.parent, root.block, root.previous, root.next), (None,) * 4)

    def test_walk(self):
        def names(order, answers):
            seen = []
            self.function.walk(lambda op: seen.append(op.name) or answers.get(op.name), order)
            return [name.split(".")[1] for name in seen]

        pre, post = at.WalkOrder.PRE_ORDER, at.WalkOrder.POST_ORDER
        self.assertEqual(names(post, {}), ["constant", "addi", "yield", "for", "return", "func"])
        skip, stop = {"scf.for": at.WalkResult.SKIP}, {"arith.addi": at.WalkResult.INTERRUPT}
        self.assertEqual(names(pre, skip), ["func", "constant", "for", "return"])
        self.assertEqual(names(pre, stop), ["func", "constant", "for", "addi"])

    def test_printing_and_parsing(self):
        generic = self.module.operation.get_asm(print_generic_op_form=True)
        self.assertIn('"arith.addi"', generic)
        self.assertEqual(str(at.Module.parse(generic)), str(self.module))
        with self.assertRaisesRegex(at.MLIRError, ":1:11: error: .*expected valid '@'-identifier"):
            at.Module.parse("func.func f")
        with self.assertRaisesRegex(at.MLIRError, "absent.mlir"):
            at.Module.parse_file("absent.mlir")

    def test_an_op_keeps_its_module_and_context(self):
        op = at.Module.parse(LOOP, at.Context()).body.operations[0]
        gc.collect()
        self.assertEqual(op.attributes["sym_name"].value, "f")


class Rewriting(OnLoop):
    def test_create_move_replace_and_erase(self):
        rewriter = self.module.rewriter
        i32 = self.one.result.type
        with at.InsertionPoint.after(self.add):
            two = at.Operation.create(
                "arith.constant", [i32], [], {"value": at.IntegerAttr.get(i32, 2)}
            )
            product = at.Operation.create("arith.muli", [i32], [self.add.operands[0], two.result])
        rewriter.move_op_before(two, self.loop)
        rewriter.move_op_after(two, self.one)
        rewriter.replace_op(self.add, product)
        rewriter.erase_op(self.one)
        self.module.operation.verify()
        expected = LOOP.replace("constant 1", "constant 2").replace("addi", "muli")
        self.assertEqual(str(self.module), str(at.Module.parse(expected)))

    def test_regions(self):
        true = at.Operation.create(
            "arith.constant",
            [at.IntegerType.get_signless(1)],
            attributes={"value": at.BoolAttr.get(True)},
            ip=at.InsertionPoint.at_block_begin(self.loop.block),
        )
        with at.InsertionPoint(self.loop):
            branch = at.Operation.create("scf.if", operands=[true.result], regions=2)
        with at.InsertionPoint(at.Block.create_at_start(branch.regions[0])):
            self.one.clone()
            with self.assertRaisesRegex(at.MLIRError, "terminator"):
                self.module.run_passes("cse")
            at.Operation.create("scf.yield")
        self.module.operation.verify()

    def test_operands_and_attributes(self):
        self.add.operands[-1] = self.add.operands[0]
        self.assertEqual(self.one.result.uses, [])
        self.add.attributes["note"] = at.StringAttr.get('a"b')
        self.assertIn(r'{note = "a\22b"}', str(self.add))
        del self.add.attributes["note"]
        self.assertNotIn("note", self.add.attributes)
        with self.assertRaisesRegex(ValueError, "'sym_name' of 'func.func' cannot be unit"):
            self.function.attributes["sym_name"] = at.UnitAttr.get()
        self.assertEqual(self.function.attributes["sym_name"].value, "f")

    def test_a_walk_may_erase_what_is_to_come(self):
        seen = []

        def visit(op):
            seen.append(op.name)
            if op == self.one:
                self.module.rewriter.replace_op(self.loop, [op.result])

        self.function.walk(visit)
        self.assertEqual(seen, ["arith.constant", "func.return", "func.func"])

    def test_a_pass_ends_only_what_it_erases(self):
        self.module.run_passes("canonicalize")
        self.assertEqual(self.function.name, "func.func")
        with self.assertRaisesRegex(RuntimeError, "this op was erased"):
            str(self.add)
        with self.assertRaisesRegex(at.MLIRError, "'nothing' does not refer to a registered pass"):
            self.module.run_passes("nothing")

    def test_ops_that_crash_upstreams_verifiers(self):
        value = self.one.result
        for name, operands, attributes, message in (
            ("linalg.abs", [], {}, "needs operands"),
            ("linalg.reduce", [], {}, "needs operands"),
            ("linalg.matmul", [value], {"indexing_maps": at.ArrayAttr.get([])}, "an indexing map"),
            ("scf.reduce", [value], {}, "needs two arguments"),
        ):
            where = at.InsertionPoint(self.loop)
            op = at.Operation.create(name, [], operands, attributes, regions=1, ip=where)
            at.Block.create_at_start(op.regions[0])
            with self.subTest(name), self.assertRaisesRegex(at.MLIRError, message):
                self.module.run_passes("cse")
            self.assertIn(f'"{name}"', str(self.module))
            self.assertIn('"arith.constant"', str(value))
            self.module.rewriter.erase_op(op)

    def test_a_step_without_its_operand(self):
        script = at.Schedule()
        end = script.module.operation.find_all("transform.yield")[0]
        at.Operation.create("transform.ascend.plan_memory", ip=at.InsertionPoint(end))
        with self.assertRaisesRegex(at.MLIRError, "operand"):
            script.apply(self.module)

    def test_misuse_changes_nothing(self):
        rewriter, other = self.module.rewriter, self.module.clone().operation.find_all()
        for message, mistake in {
            "into itself": lambda: rewriter.move_op_before(self.loop, self.add),
            "a value of its own": lambda: rewriter.replace_op(self.loop, self.add),
            "one replacement for each": lambda: rewriter.replace_op(self.loop, []),
            "another module": lambda: rewriter.replace_op(self.one, other[1]),
            "no value from outside": lambda: other[3].clone(at.InsertionPoint(self.one)),
            "cannot erase or move": lambda: rewriter.erase_op(self.module.operation),
            "outermost op": lambda: self.one.clone(at.InsertionPoint(self.module.operation)),
            "pass `ip`": lambda: at.Operation.create("scf.yield"),
            "no op 'a.b'": lambda: at.Operation.create("a.b", ip=at.InsertionPoint(self.one)),
        }.items():
            with self.subTest(message), self.assertRaisesRegex(ValueError, message):
                mistake()
        self.assertEqual(str(self.module), str(at.Module.parse(LOOP)))


class TypesAndAttributes(unittest.TestCase):
    def test_each_prints_and_parses_to_its_class(self):
        f16, i64 = at.F16Type.get(), at.IntegerType.get_signless(64)
        dynamic = at.ShapedType.get_dynamic_size()
        for text, made in {
            "ui8": at.IntegerType.get_unsigned(8),
            "index": at.IndexType.get(),
            "bf16": at.BF16Type.get(),
            "!ascendc.local_tensor<?x8xf16>": at.LocalTensorType.get(f16, [dynamic, 8]),
            "!ascendc.global_tensor<*xf32>": at.GlobalTensorType.get(at.F32Type.get()),
            "!transform.any_op": at.AnyOpType.get(),
            "!transform.any_value": at.AnyValueType.get(),
            "!transform.any_param": at.AnyParamType.get(),
            '!transform.op<"scf.for">': at.OperationType.get("scf.for"),
            "!transform.param<i64>": at.ParamType.get(i64),
        }.items():
            parsed = at.Type.parse(text)
            self.assertEqual((str(made), made, type(made)), (text, parsed, type(parsed)))
        tensor = at.Type.parse("!ascendc.local_tensor<4xf16>")
        self.assertEqual((tensor.shape, tensor.element_type.width), ([4], 16))
        with self.assertRaises(at.MLIRError):
            at.LocalTensorType.get(f16, [-4])

    def test_values_come_back(self):
        unit = at.UnitAttr.get()
        for kind, value in [
            (at.BoolAttr, True),
            (at.StringAttr, "\N{DEGREE SIGN}"),
            (at.FlatSymbolRefAttr, "f"),
            (at.TypeAttr, at.IndexType.get()),
            (at.ArrayAttr, [unit]),
            (at.DictAttr, {"b": unit, "a": unit}),
            (at.DenseI32ArrayAttr, [-1, 2]),
            (at.DenseI64ArrayAttr, [2**40]),
        ]:
            self.assertEqual(at.Attribute.parse(str(kind.get(value))).value, value)
        self.assertEqual(at.FloatAttr.get(at.F16Type.get(), 0.5).value, 0.5)

    def test_integer_ranges(self):
        for text, least, most in [("si8", -128, 127), ("ui8", 0, 255), ("ui64", 0, 2**64 - 1)]:
            type = at.Type.parse(text)
            for value in least, most:
                self.assertEqual(
                    at.IntegerAttr.get(type, value), at.Attribute.parse(f"{value} : {text}")
                )
                self.assertEqual(at.IntegerAttr.get(type, value).value, value)
            for value in least - 1, most + 1:
                self.assertRaisesRegex(ValueError, "does not fit", at.IntegerAttr.get, type, value)
        self.assertEqual(
            at.IntegerAttr.get(at.Type.parse("i32"), -1), at.Attribute.parse("-1 : i32")
        )
        self.assertRaisesRegex(ValueError, "integer type", at.IntegerAttr.get, at.F32Type.get(), 1)

    def test_enums(self):
        module = at.Module.parse("func.func @f() { ascendc.pipe_barrier pipe_mte2 return }")
        (barrier,) = module.operation.find_all("ascendc.pipe_barrier")
        self.assertIs(
            at.enums.Pipe.from_attribute(barrier.attributes["pipe"]), at.enums.Pipe.PIPE_MTE2
        )
        barrier.attributes["pipe"] = at.enums.Pipe.PIPE_ALL.to_attribute()
        self.assertEqual(str(barrier), "ascendc.pipe_barrier pipe_all")


unittest.main()
