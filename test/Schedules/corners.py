# RUN: %python %s
"""Right kernels that a step would break, or refuse, if it assumed the usual case."""

from fuzzing import campaign, schedules
from fuzzing.schedules import ANY, BUFFERS, KERNEL
from small_kernels import LOCAL, build

CASES = []


def case(*launches, step="", has="", lacks=None):
    """Each launch is n, m and lo. `step` is tried on all loops too.

    `has` and `lacks` are about the text of the finished kernel.
    """
    return lambda function: CASES.append((function, launches, step, has, lacks))


@case((5, 0, 0), (5, 3, 0))
def remainder_in_empty_loop(k):
    with k.loop(0, k.m) as i:
        k.copy(k.arith("remsi", k.n, k.m), i)
    k.copy(0, 9)


@case((3, 0, 0), (3, 2, 0))
def guarded_remainder(k):
    with k.loop(0, k.n) as i:
        row, positive = k.fresh("i32"), k.arith("cmpi sgt", k.m, 0)
        with k.region(f"{row.name} = scf.if {positive.name} -> i32 {{"):
            k.emit(f"scf.yield {k.arith('remui', i, k.m).name} : i32")
            k.emit(f"}} else {{ scf.yield {i.name} : i32")
        k.copy(row, i)


def run_time_tile(k, elements):
    return k.define(f"ascendc.local_tensor_auto({elements.name}) : {LOCAL}", LOCAL)


def copy_run_time_tile(k, elements):
    size = k.cast("arith.extsi", elements, "i64")
    k.store(k.load(run_time_tile(k, size), count=elements), count=elements)


@case((0, 64, 0))
def fixed_count_in_run_time_tile(k):
    k.store(k.load(run_time_tile(k, k.cast("arith.extsi", k.m, "i64"))))


@case((128, 0, 0), (128, 2, 0))
def size_in_empty_loop(k):
    with k.loop(0, k.m):
        copy_run_time_tile(k, k.arith("divsi", k.n, k.m))
    k.copy(0, 9)


@case((32, 2, 0), (128, 2, 0), (100_000, 2, 0))
def guarded_size(k):
    size = k.arith("addi", k.n, -64)
    fits = k.arith("andi", k.arith("cmpi sgt", size, 0), k.arith("cmpi slt", size, 4096))
    with k.loop(0, k.m), k.when(fits):
        copy_run_time_tile(k, size)
    k.copy(0, 9)


@case((0, 0, 0), (3, 0, 0))
def result_forwarded_twice(k):
    """Upstream's canonicalization gives the body the else side's value."""
    zero, i, picked, a, b = k.value(0), *(k.fresh("i32") for _ in range(4))
    with k.region(f"scf.while ({i.name} = {zero.name}) : (i32) -> (i32, i32) {{", tail=None):
        more = k.arith("cmpi slt", i, k.n)
        with k.region(f"{picked.name} = scf.if {more.name} -> i32 {{"):
            k.copy(i, k.arith("addi", i, 10))
            k.emit(f"scf.yield {k.arith('addi', i, 1).name} : i32")
            k.emit(f"}} else {{ scf.yield {zero.name} : i32")
        k.emit(f"scf.condition({more.name}) {picked.name}, {picked.name} : i32, i32")
    with k.region(f"}} do {{ ^bb0({a.name}: i32, {b.name}: i32):"):
        k.copy(b, a)
        k.emit(f"scf.yield {a.name} : i32")
    k.copy(0, 9)


@case((2, 0, 0), (2, 1, 0))
def enqueued_on_both_sides(k):
    queue = k.queue(k.pipe())
    with k.loop(0, k.n) as i:
        tile = k.call("que_bind.alloc_tensor", queue, result=LOCAL)
        with k.each_side(k.arith("cmpi eq", k.m, 0)) as otherwise:
            k.call("que_bind.enque_tensor", queue, k.load(tile))
            otherwise()
            k.call("que_bind.enque_tensor", queue, k.load(tile, 64))
        tile = k.call("que_bind.deque_tensor", queue, result=LOCAL)
        k.store(tile, k.arith("muli", i, 64))
        k.call("que_bind.free_tensor", queue, tile)


@case((-4, 0, 0), (4, 0, 0))
def negative_ceiling(k):
    """In Ascend C it is (a + b - 1) / b."""
    with k.when(k.arith("cmpi sgt", k.arith("ceildivsi", k.arith("muli", k.n, 4), 4), k.n)):
        k.copy(0, 0)
    k.copy(1, 1)


@case((3, 0, 0), step="%parts:2 = transform.ascend.split %loops by 2 where_legal : {0} -> {1}")
def state_lent_as_scratch(k):
    state = k.load(k.automatic(2048), count=2048)
    with k.loop(0, k.n) as i:
        start = k.arith("muli", i, 2048)
        tile, result = k.load(k.automatic(2048), start, 2048), k.automatic(2048)
        k.call("add_l2", tile, tile, state, 2048)
        scratch = k.cast("ascendc.reinterpret_cast", state, LOCAL.replace("f32", "ui8"))
        segments = "{operandSegmentSizes = array<i32: 1, 1, 1, 1, 1>}"
        k.call("tanh", result, tile, scratch, 2048, False, attributes=segments)
        k.call("abs_l2", state, result, 2048)
        k.store(result, start, 2048)


def sum_into(k, result, count):
    k.call("reduce_sum_l2", result, k.load(k.automatic(64)), k.automatic(64), k.unsigned(count))


@case((0, 0, 0), (64, 0, 0))
def empty_sum_keeps_default(k):
    result, out = k.automatic(8), k.load(k.automatic(64))
    k.put(result, 2.0)
    sum_into(k, result, k.n)
    k.put(out, k.get(result))
    k.store(out)


@case((4, 0, 0))
def empty_sum_keeps_last(k):
    result = k.automatic(8)
    k.put(result, 2.0)
    with k.loop(0, k.n) as i:
        sum_into(k, result, k.linear(0, [(k.arith("remsi", i, 2), 64)]))
        out = k.load(k.automatic(64))
        k.put(out, k.get(result))
        k.store(out, k.arith("muli", i, 64))


@case((3, 0, 0), step="transform.ascend.pipeline %loops distance 1 where_legal : {0}")
def rebound_after_load(k):
    with k.loop(0, k.n) as i:
        tensor, first, second = (
            k.define(f"ascendc.global_tensor : {k.x.type}", k.x.type),
            *(k.automatic(64) for _ in range(2)),
        )
        k.call("global_tensor.set_global_buffer", tensor, k.pointer("x"))
        k.call("data_copy_l2", first, tensor, 64)
        k.call("abs_l2", second, first, 64)
        size = k.arith("addi", k.cast("arith.fptosi", k.get(second), "i32"), 1024)
        k.call("global_tensor.set_global_buffer", tensor, k.pointer("y"), size)
        k.call("data_copy_l2", k.view(tensor, k.arith("muli", i, 64)), second, 64)


@case((3, 2, 0))
def sides_take_turns(k):
    """Within a row only one side runs, so nothing orders the two. That must be proven."""
    tile, other = k.load(k.automatic(64)), k.load(k.automatic(64))
    with k.loop(0, k.n) as i, k.loop(0, k.m) as j:
        start = k.linear(0, [(i, 128), (j, 64)])
        with k.each_side(k.arith("cmpi eq", k.arith("remsi", i, 2), 0)) as otherwise:
            k.call("abs_l2", tile, other, 64)
            otherwise()
            k.store(tile, start)


@case((3, 64, 0), has="set_flag mte2_mte3")
def two_counters_in_place(k):
    """The store must wait for the load, in case x and y are one buffer."""
    zero, a, b, c, d = k.value(0), *(k.fresh("i32") for _ in range(4))
    ones, tile = k.automatic(64), k.load(k.automatic(64))
    k.call("duplicate_l2", ones, 1.0, 64)
    head = f"scf.while ({a.name} = {zero.name}, {b.name} = {zero.name}) : (i32, i32) -> (i32, i32)"
    with k.region(head + " {", tail=None):
        more = k.arith("cmpi slt", a, k.n)
        k.emit(f"scf.condition({more.name}) {a.name}, {b.name} : i32, i32")
    with k.region(f"}} do {{ ^bb0({c.name}: i32, {d.name}: i32):"):
        k.load(tile, k.arith("muli", c, k.m))
        k.store(ones, d)
        k.emit(f"scf.yield {k.arith('addi', c, 1).name}, {k.arith('addi', d, k.m).name} : i32, i32")
    k.store(tile, 1024)


def get_share(k):
    """The first of a core's n rows, and their number."""
    cores, core = (k.define(f"ascendc.get_block_{what} : i32", "i32") for what in ("num", "idx"))
    each = k.arith("divsi", k.arith("addi", k.arith("addi", k.n, cores), -1), cores)
    first = k.arith("muli", core, each)
    return first, k.arith("minsi", each, k.arith("subi", k.n, first))


@case((0, 0, 0), (11, 0, 0), step="transform.ascend.pipeline %loops distance 1 : {0}")
def bounds_of_a_share(k):
    first, count = get_share(k)
    with k.loop(first, k.arith("addi", first, count)) as i:
        tile, result = k.load(k.automatic(64), k.arith("muli", i, 64)), k.automatic(64)
        sum_of_row = k.automatic(8)
        k.call("reduce_sum_l2", sum_of_row, tile, result, k.unsigned(64))
        k.call("duplicate_l2", result, k.get(sum_of_row), 64)
        k.store(result, k.arith("muli", i, 64))


def store_rows(k, tile, start, rows, columns):
    fields, size = "ui16, ui32, ui32, ui32, ui32", k.arith("muli", columns, 4)
    shape = k.struct("data_copy_ext_params", fields, rows, size, 0, 0, 0)
    k.call("data_copy_pad_l2_ext", k.view(k.y, start), tile, shape)


@case((0, 8, 0), (300, 64, 0), lacks="pipe_barrier pipe_mte3")
def step_is_the_tile(k):
    (first, count), step, tile = get_share(k), k.arith("minsi", k.m, 64), k.load(k.automatic(64))
    with k.loop(0, count, step) as i:
        columns = k.arith("minsi", step, k.arith("subi", count, i))
        store_rows(k, tile, k.arith("addi", first, i), 1, columns)


@case((19, 5, 0), (19, 8, 1), lacks="pipe_barrier pipe_mte3")
def rows_of_run_time_width(k):
    columns, tile = k.arith("minsi", k.m, 8), k.load(k.automatic(64))
    cores = k.define("ascendc.get_block_num : i32", "i32")
    with k.loop(k.lo, k.n, k.arith("muli", cores, 8)) as i:
        rows = k.arith("minsi", 8, k.arith("subi", k.n, i))
        store_rows(k, tile, k.arith("muli", i, columns), rows, columns)


@case((0, 0, 0), has="pipe_barrier pipe_v")
def routines_share_the_stack(k):
    tiles, results = ([k.automatic(64) for _ in range(2)] for _ in range(2))
    for tile in tiles:
        k.load(tile)
    for routine, result, tile in zip(("acos", "tanh"), results, tiles, strict=True):
        segments = "{operandSegmentSizes = array<i32: 1, 1, 0, 1, 1>}"
        k.call(routine, result, tile, 64, False, attributes=segments)
    for row, result in enumerate(results):
        k.store(result, 64 * row)


def by_hand(step):
    return f"""%written = transform.ascend.get_kernels %payload : ({ANY}) -> {KERNEL}
%kernel = transform.ascend.normalize %written : {KERNEL}
%loops = transform.ascend.get_loops %kernel : ({KERNEL}) -> {ANY}
{step.format(f"({ANY})" if "->" in step else ANY, f"({ANY}, {ANY})")}
%tiles = transform.ascend.get_buffers %kernel : ({KERNEL}) -> {BUFFERS}
%rotating = transform.ascend.multi_buffer %tiles slots 2 : {BUFFERS}
transform.ascend.plan_memory %kernel : {KERNEL}
transform.ascend.insert_sync %kernel : {KERNEL}
transform.ascend.finalize %kernel : {KERNEL}
{campaign.KEEP}"""


for function, launches, step, has, lacks in CASES:
    modules = [
        campaign.with_script(build(function), steps, campaign.CHECK, launches)
        for steps in (schedules.AUTOMATIC, by_hand(step))
    ]
    for result in campaign.run(modules):
        assert not result.errors, (function.__name__, result.errors, result.warnings)
        assert has in result.output, (function.__name__, result.output)
        assert not lacks or lacks not in result.output, (function.__name__, result.output)
