# RUN: %python %s
"""The checker and the simulator find the same fault in each kernel, or neither finds one."""

import re

from batch import opt
from cases import simulate
from small_kernels import LOCAL, build

CASES = []


def case(kind, n=0):
    """The launch with that `n` has the fault, if there is one."""
    return lambda function: CASES.append((function, kind, n))


def copy_through(k, *events):
    tile = k.load(k.placed(0))
    for event in events:
        k.flag(event)
    k.store(tile)


@case("race")
def through_missing_pipe(k):
    copy_through(k, "mte2_mte1", "mte1_mte3")


@case(None)
def through_vector_pipe(k):
    copy_through(k, "mte2_v", "v_mte3")
    k.signal("wait", "m_mte1")


def races_if(k, condition):
    with k.when(condition):
        copy_through(k)


def constant(k, number):
    return k.define(f"arith.constant {number} : i64", "i64")


@case("race")
def unsigned_wraps(k):
    wide = k.cast("emitc.cast", k.unsigned(k.arith("addi", k.n, -1)), "i64")
    is_large = k.arith("cmpi sgt", wide, constant(k, 100))
    races_if(k, k.arith("andi", is_large, k.arith("cmpi slt", k.n, 2)))


@case(None)
def truncation_undoes_extension(k):
    less = k.arith("addi", k.n, -1)
    back = k.cast("arith.trunci", k.cast("arith.extui", less, "i64"), "i32")
    races_if(k, k.arith("cmpi ne", back, less))


def set_and_wait(k, sets, waits):
    for kind, condition in ("set", sets), ("wait", waits):
        with k.when(condition):
            k.signal(kind, "mte2_v")


def float_of_n(k):
    return k.cast("arith.sitofp", k.n, "f32")


@case(None, n=1)
def floats_agree(k):
    set_and_wait(k, k.arith("cmpi sgt", k.n, 0), k.arith("cmpf ogt", float_of_n(k), 0.0))


@case("flag-left-set", n=1)
def floats_differ(k):
    half = k.arith("mulf", float_of_n(k), 0.5)
    set_and_wait(k, k.arith("cmpi sgt", k.n, 0), k.arith("cmpf ogt", half, 0.75))


@case(None)
def own_value(k):
    tile = k.placed(4096)
    k.put(tile, 0.0)
    races_if(k, k.arith("cmpf ogt", k.get(tile), 1.0))


def shift(k, elements, count):
    tile = k.load(k.placed(0), count=256)
    k.flag("mte2_v")
    k.call("abs_l2", k.view(tile, max(-elements, 0)), k.view(tile, max(elements, 0)), count)


case("misaligned")(lambda k: shift(k, 8, 128))
case("misaligned")(lambda k: shift(k, -64, 128))
case(None)(lambda k: shift(k, 64, 128))
case(None)(lambda k: shift(k, 8, 8))
case("out-of-bounds")(lambda k: k.load(k.placed(0), count=-8))


@case("overflow")
def too_many_buffers(k):
    pipe = k.pipe()
    for _ in range(65):
        tbuf = k.define("ascendc.tbuf : <veccalc>", "!ascendc.tbuf<veccalc>")
        size = k.value(32)
        k.emit(f"ascendc.pipe.init_buffer {pipe.name}, {tbuf.name}, {size.name} : {tbuf.type}, i32")


case("overflow")(lambda k: k.queue(k.pipe(), slots=65))


@case("out-of-bounds")
def wrong_queue(k):
    pipe = k.pipe()
    first, second = k.queue(pipe), k.queue(pipe)
    k.call("que_bind.free_tensor", second, k.call("que_bind.alloc_tensor", first, result=LOCAL))


def check(kernel):
    """The kinds of the checker's errors."""
    messages = opt(kernel, "--ascend-check=strict=true", check=False).stderr.decode()
    return set(re.findall(r"error: ([^:]*)", messages))


arrays = [
    {"name": name, "kind": kind, "dtype": "float32", "shape": [256]}
    for name, kind in (("x", "in"), ("y", "out"))
]
for number, (function, kind, n) in enumerate(CASES):
    kernel = build(function)
    scalars = [
        {"name": name, "kind": "scalar", "dtype": "int32", "value": n} for name in ("n", "m", "lo")
    ]
    run = simulate(kernel, {"cores": 1, "args": arrays + scalars}, options="strict=true")
    simulated, checked = {error["kind"] for error in run.errors}, check(kernel)
    assert simulated == checked == {kind} - {None}, (number, function, simulated, checked)

assert check(build(lambda k: k.emit("ascendc.pipe_barrier pipe_s"))) == {"out-of-bounds"}


def row_after_a_deep_nest(k):
    """Within the nest, the prover must remember that the earlier rows are other rows."""
    ones = k.placed(0)
    k.call("duplicate_l2", ones, 1.0, 64)
    k.flag("v_mte3")
    with k.loop(0, k.n) as i:
        with k.loop(0, k.m) as j:
            k.emit("ascendc.pipe_barrier pipe_mte3")
            with k.loop(0, k.n) as column:
                k.store(ones, k.arith("muli", k.arith("addi", j, column), 64))
        k.emit("ascendc.pipe_barrier pipe_mte2")
        k.load(k.placed(1024), start := k.arith("muli", i, 64))
        k.flag("mte2_mte3")
        k.emit("ascendc.pipe_barrier pipe_mte3")
        k.call("data_copy_l2", k.view(k.x, start), ones, 64)


proof = opt(build(row_after_a_deep_nest), "--ascend-check=strict=true").stderr.decode()
assert "synchronization is proven" in proof, proof
