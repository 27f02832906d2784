"""One op, pattern or type for each mistake that mistakes.mlir makes."""

import sys

import ascend_transform as at

kept = []


def reader(name, produces=()):
    return at.transform_op(f"transform.bad.{name}", reads=["target"], produces=produces)


def writer(name, produces=()):
    return at.transform_op(
        f"transform.bad.{name}", reads=["target"], produces=produces, modifies_payload=True
    )


def only(op, state):
    (target,) = state.get_payload_ops(op.target)
    return target


@reader("raises")
def raises(op, rewriter, results, state):
    return {}["missing"]


@reader("exits")
def exits(op, rewriter, results, state):
    sys.exit(3)


@reader("recurses")
def recurses(*arguments):
    recurses(*arguments)


@reader("returns_number")
def returns_number(op, rewriter, results, state):
    return 1


@reader("refuses")
def refuses(op, rewriter, results, state):
    raise at.SilenceableFailure("not this one", at=only(op, state))


@reader("fails")
def fails(op, rewriter, results, state):
    raise at.DefiniteFailure("beyond repair", at=only(op, state))


@reader("leaves_unset", ["found"])
def leaves_unset(op, rewriter, results, state):
    pass


@reader("sets_ops", ["found"])
def sets_ops(op, rewriter, results, state):
    results.set_ops(op.found, state.get_payload_ops(op.target))


@reader("sets_numbers", ["count"])
def sets_numbers(op, rewriter, results, state):
    results.set_params(op.count, [3])


@reader("sets_operand")
def sets_operand(op, rewriter, results, state):
    results.set_ops(op.target, [])


@reader("reads_params")
def reads_params(op, rewriter, results, state):
    state.get_params(op.target)


@reader("reads_payload_value")
def reads_payload_value(op, rewriter, results, state):
    state.get_payload_ops(only(op, state).result)


@writer("uses_erased")
def uses_erased(op, rewriter, results, state):
    target = only(op, state)
    point = at.InsertionPoint.after(target)
    types, attributes = [target.result.type], dict(target.attributes)
    rewriter.erase_op(target)
    # This one is likely to get the same address.
    at.Operation.create("arith.constant", types, attributes=attributes, ip=point)
    print(target.name)


@writer("uses_nested_erased")
def uses_nested_erased(op, rewriter, results, state):
    target = only(op, state)
    argument = target.regions[0].blocks[0].arguments[0]
    rewriter.erase_op(target)
    print(argument.type)


@writer("returns_erased", ["found"])
def returns_erased(op, rewriter, results, state):
    results.set_ops(op.found, [only(op, state)])
    rewriter.erase_op(only(op, state))


@reader("keeps")
def keeps(op, rewriter, results, state):
    kept[:] = [only(op, state), state, op.target, only(op, state).result.type]


@reader("uses_kept_op")
def uses_kept_op(op, rewriter, results, state):
    print(kept[0].name)


@reader("uses_kept_state")
def uses_kept_state(op, rewriter, results, state):
    kept[1].get_payload_ops(op.target)


@reader("uses_kept_type")
def uses_kept_type(op, rewriter, results, state):
    print(kept[3])


@reader("erases_while_reading")
def erases_while_reading(op, rewriter, results, state):
    rewriter.erase_op(only(op, state))


@reader("marks_while_reading")
def marks_while_reading(op, rewriter, results, state):
    only(op, state).attributes["seen"] = at.UnitAttr.get()


@reader("steps_while_reading")
def steps_while_reading(op, rewriter, results, state):
    at.Steps(state).op("transform.apply_cse", only(op, state))


@writer("erases")
def erases(op, rewriter, results, state):
    rewriter.erase_op(only(op, state))


@writer("erases_next")
def erases_next(op, rewriter, results, state):
    rewriter.erase_op(only(op, state).next)


@writer("erases_itself")
def erases_itself(op, rewriter, results, state):
    rewriter.erase_op(op)


@writer("creates_invalid")
def creates_invalid(op, rewriter, results, state):
    target = only(op, state)
    at.Operation.create("arith.addi", [target.result.type], ip=at.InsertionPoint(target))


@writer("sinks")
def sinks(op, rewriter, results, state):
    target = only(op, state)
    rewriter.move_op_after(target, target.result.uses[0].owner)


@writer("calls_nothing")
def calls_nothing(op, rewriter, results, state):
    at.Steps(state).op("transform.nothing")


@at.pattern_op("transform.bad.raising_pattern", root="arith.addi")
def raising_pattern(op, rewriter):
    raise ValueError("in a pattern")


@at.pattern_op("transform.bad.invalid_pattern", root="arith.addi")
def invalid_pattern(op, rewriter):
    with rewriter.ip:
        rewriter.replace_op(op, at.Operation.create("arith.muli", [op.result.type]))


@at.pattern_op("transform.bad.misspelt_pattern", root="arith.add")
def misspelt_pattern(op, rewriter):
    pass


@at.handle_type("transform.bad.raising_type")
def raising_type(payload):
    raise ValueError("in a type")


class Nothing(at.TransformOpInterface):
    @staticmethod
    def apply(op, rewriter, results, state):
        return at.DiagnosedSilenceableFailure.Success


class RaisingEffects(at.MemoryEffectsOpInterface):
    @staticmethod
    def get_effects(op, effects):
        raise ValueError("in get_effects")


class MissingEffects(at.MemoryEffectsOpInterface):
    @staticmethod
    def get_effects(op, effects):
        at.only_reads_payload(effects)


for name in ["no_effects", "raising_effects", "missing_effects"]:
    Nothing.attach(f"transform.bad.{name}")
RaisingEffects.attach("transform.bad.raising_effects")
MissingEffects.attach("transform.bad.missing_effects")
