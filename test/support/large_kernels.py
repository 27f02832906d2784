"""Inputs of about a given number of ops, one for each way in which an input can grow."""

GM = "!ascendc.global_tensor<*xf32>"
UB = "!ascendc.local_tensor<256xf32>"
ARENA = "!ascendc.local_tensor<2048xf32>"
POINTER = "memref<?xf32, 22>"


def function(body, name="kernel"):
    return f"""
func.func @{name}(%px: {POINTER}, %py: {POINTER}, %n: i32)
    attributes {{ascendc.aicore, ascendc.global}} {{
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  %c256 = arith.constant 256 : i32
  %x = ascendc.global_tensor : {GM}
  ascendc.global_tensor.set_global_buffer %x, %px : {GM}, {POINTER}
  %y = ascendc.global_tensor : {GM}
  ascendc.global_tensor.set_global_buffer %y, %py : {GM}, {POINTER}
{body}
  return
}}"""


def declare(*names):
    return "".join(f"%{name} = ascendc.local_tensor_auto() : <256xf32>\n" for name in names)


def tile(tag, offset, a="a", b="b"):
    """Five ops: a load, a vector op and a store, with their views."""
    return f"""%in{tag} = ascendc.global_tensor.subindex %x[%{offset}] : {GM}, i32, {GM}
ascendc.data_copy_l2 %{a}, %in{tag}, %c256 : {UB}, {GM}, i32
ascendc.mul_l2 %{b}, %{a}, %{a}, %c256 : {UB}, {UB}, {UB}, i32
%out{tag} = ascendc.global_tensor.subindex %y[%{offset}] : {GM}, i32, {GM}
ascendc.data_copy_l2 %out{tag}, %{b}, %c256 : {GM}, {UB}, i32
"""


def offset(i):
    return f"%at{i} = arith.constant {i * 256} : i32\n"


def loop(body, bound="n"):
    return f"scf.for %i = %c0 to %{bound} step %c1 : i32 {{\n{body}}}\n"


def unrolled(ops):
    return function(
        declare("a", "b") + "".join(offset(i) + tile(i, f"at{i}") for i in range(ops // 6))
    )


def chain(ops):
    load = f"ascendc.data_copy_l2 %a, %x, %c256 : {UB}, {GM}, i32\n"
    step = f"ascendc.mul_l2 %b, %a, %a, %c256 : {UB}, {UB}, {UB}, i32\n"
    back = f"ascendc.abs_l2 %a, %b, %c256 : {UB}, {UB}, i32\n"
    store = f"ascendc.data_copy_l2 %y, %b, %c256 : {GM}, {UB}, i32\n"
    return function(declare("a", "b") + load + (step + back) * (ops // 2) + step + store)


def buffers(ops):
    tiles = (
        declare(f"a{i}", f"b{i}") + offset(i) + tile(i, f"at{i}", f"a{i}", f"b{i}")
        for i in range(ops // 8)
    )
    return function("".join(tiles))


def branches(ops):
    guarded = (
        f"{offset(i)}%if{i} = arith.cmpi slt, %at{i}, %n : i32\n"
        f"scf.if %if{i} {{\n{tile(i, f'at{i}')}}}\n"
        for i in range(ops // 9)
    )
    return function(declare("a", "b") + "".join(guarded))


def loops(ops):
    body = f"%at = arith.muli %i, %c256 : i32\n{declare('a', 'b')}{tile('', 'at')}"
    return function(loop(body) * (ops // 10))


def rows(ops):
    """Short loops that every loop step and pattern has something to do with."""
    tiles = f"""{declare("a", "b", "w")}ascendc.data_copy_l2 %w, %x, %c256 : {UB}, {GM}, i32
{tile("", "at")}ascendc.abs_l2 %w, %w, %c256 : {UB}, {UB}, i32
"""
    row = f"""%row = ascendc.local_tensor.subindex %arena[%at] : {ARENA}, i32, {ARENA}
ascendc.abs_l2 %shared, %row, %c256 : {UB}, {ARENA}, i32
ascendc.add_l2 %row, %row, %shared, %c256 : {ARENA}, {ARENA}, {UB}, i32
"""
    pair = "".join(loop(f"%at = arith.muli %i, %c256 : i32\n{body}", "c8") for body in (tiles, row))
    return function(f"""%c8 = arith.constant 8 : i32
%all = arith.constant 2048 : i32
%arena = ascendc.local_tensor_auto() : <2048xf32>
{declare("shared")}ascendc.data_copy_l2 %arena, %x, %all : {ARENA}, {GM}, i32
{pair * (ops // 19)}ascendc.data_copy_l2 %y, %arena, %all : {GM}, {ARENA}, i32""")


def long_loop(ops):
    """One loop, unrolled by the front end, with arithmetic that folds."""
    tiles = "".join(
        f"""%k{i} = arith.constant {i} : i32
%skip{i} = arith.muli %k{i}, %c256 : i32
%at{i} = arith.addi %start, %skip{i} : i32
{tile(i, f"at{i}")}"""
        for i in range(ops // 8)
    )
    return function(
        loop(f"""%stride = arith.constant {ops // 8 * 256} : i32
%start = arith.muli %i, %stride : i32
{declare("a", "b")}{tiles}""")
    )


def one_condition(ops):
    """Branches that all test the same value."""
    guarded = (f"scf.if %if {{\n{offset(i)}{tile(i, f'at{i}')}}}\n" for i in range(ops // 8))
    return function("%if = arith.cmpi slt, %c1, %n : i32\n" + declare("a", "b") + "".join(guarded))


def views(ops):
    """Each tile is a view of the one before."""
    tiles = "".join(
        f"""%x{i + 1} = ascendc.global_tensor.subindex %x{i or ""}[%c256] : {GM}, i32, {GM}
%y{i + 1} = ascendc.global_tensor.subindex %y{i or ""}[%c256] : {GM}, i32, {GM}
ascendc.data_copy_l2 %a, %x{i + 1}, %c256 : {UB}, {GM}, i32
ascendc.data_copy_l2 %y{i + 1}, %a, %c256 : {GM}, {UB}, i32
"""
        for i in range(ops // 4)
    )
    return function(declare("a") + tiles)


def tensors(ops):
    """Each guarded tile binds global tensors of its own, and picks its offset in a branch."""
    tiles = "".join(
        f"""%x{i} = ascendc.global_tensor : {GM}
ascendc.global_tensor.set_global_buffer %x{i}, %px : {GM}, {POINTER}
{offset(i)}%if{i} = arith.cmpi slt, %at{i}, %n : i32
%from{i} = scf.if %if{i} -> i32 {{
  %next = arith.addi %at{i}, %n : i32
  scf.yield %next : i32
}} else {{
  scf.yield %c0 : i32
}}
%else{i} = arith.cmpi sgt, %from{i}, %n : i32
scf.if %else{i} {{
{tile(i, f"from{i}").replace("%x[", f"%x{i}[")}}}
"""
        for i in range(ops // 16)
    )
    return function(declare("a", "b") + tiles)


def queues(ops):
    """An unrolled kernel that was synchronized by hand, with queues."""
    queue = "!ascendc.que_bind<vecin, vecout, 2>"
    tiles = "".join(
        f"""{offset(i)}%in{i} = ascendc.global_tensor.subindex %x[%at{i}] : {GM}, i32, {GM}
%a{i} = ascendc.que_bind.alloc_tensor %q : {queue}, {UB}
ascendc.data_copy_l2 %a{i}, %in{i}, %c256 : {UB}, {GM}, i32
ascendc.que_bind.enque_tensor %q, %a{i} : {queue}, {UB}
%b{i} = ascendc.que_bind.deque_tensor %q : {queue}, {UB}
%out{i} = ascendc.global_tensor.subindex %y[%at{i}] : {GM}, i32, {GM}
ascendc.data_copy_l2 %out{i}, %b{i}, %c256 : {GM}, {UB}, i32
ascendc.que_bind.free_tensor %q, %b{i} : {queue}, {UB}
"""
        for i in range(ops // 9)
    )
    return function(f"""%pipe = ascendc.pipe
%q = ascendc.que_bind : {queue}
%bytes = arith.constant 1024 : i32
ascendc.pipe.init_queue %pipe, %q, %c2, %bytes : {queue}, i32, i32
{tiles}""")


def scalars(ops):
    """A sum of single elements."""
    steps = "".join(
        f"""%k{i} = arith.constant {i % 256} : i32
%e{i} = ascendc.local_tensor.get_value %a, %k{i} : {UB}, i32, f32
%sum{i + 1} = arith.addf %sum{i}, %e{i} : f32
ascendc.local_tensor.set_value %a, %k{i}, %sum{i + 1} : {UB}, i32, f32
"""
        for i in range(ops // 4)
    )
    return function(f"""{declare("a")}ascendc.data_copy_l2 %a, %x, %c256 : {UB}, {GM}, i32
%sum0 = arith.constant 1.0 : f32
{steps}ascendc.data_copy_l2 %y, %a, %c256 : {GM}, {UB}, i32""")


def helper(name):
    return f"""
func.func private @{name}(%x: {GM}, %y: {GM}, %at: i32) attributes {{ascendc.aicore}} {{
%c256 = arith.constant 256 : i32
{declare("a", "b")}{tile("", "at")}return
}}"""


def call(name, at):
    return f"func.call @{name}(%x, %y, %{at}) : ({GM}, {GM}, i32) -> ()\n"


def calls(ops):
    """Each tile is a helper of its own."""
    count = range(ops // 12)
    body = "".join(offset(i) + call(f"tile{i}", f"at{i}") for i in count)
    return "".join(helper(f"tile{i}") for i in count) + function(body)


def kernels(ops):
    """Small kernels, each with a helper."""
    count = range(ops // 25)
    scale = "%at = arith.muli %i, %c256 : i32\n"
    return "".join(helper(f"tile{i}") for i in count) + "".join(
        function(loop(scale + call(f"tile{i}", "at")), f"kernel{i}") for i in count
    )


def conditionals(ops):
    """One loop whose offset passes through many conditionals."""
    count = ops // 6
    steps = "".join(
        f"""{offset(i)}%if{i} = arith.cmpi slt, %at{i}, %n : i32
%v{i + 1} = scf.if %if{i} -> i32 {{
  %next = arith.addi %v{i}, %c256 : i32
  scf.yield %next : i32
}} else {{
  scf.yield %v{i} : i32
}}
"""
        for i in range(count)
    )
    body = f"{steps}{declare('a', 'b')}{tile('', f'v{count}')}scf.yield %v{count} : i32\n"
    return function(
        f"%end = scf.for %i = %c0 to %n step %c1 iter_args(%v0 = %c0) -> i32 : i32 {{\n{body}}}"
    )


def swaps(ops):
    """Two tensors that pass through many conditionals."""
    steps = "".join(
        f"""{offset(i)}%if{i} = arith.cmpi slt, %at{i}, %n : i32
%a{i + 1}, %b{i + 1} = scf.if %if{i} -> ({UB}, {UB}) {{
  ascendc.abs_l2 %b{i}, %a{i}, %c256 : {UB}, {UB}, i32
  scf.yield %b{i}, %a{i} : {UB}, {UB}
}} else {{
  scf.yield %a{i}, %b{i} : {UB}, {UB}
}}
"""
        for i in range(ops // 6)
    )
    return function(f"""{declare("a0", "b0")}ascendc.data_copy_l2 %a0, %x, %c256 : {UB}, {GM}, i32
{steps}ascendc.data_copy_l2 %y, %a{ops // 6}, %c256 : {GM}, {UB}, i32""")


def counters(ops):
    """One loop that carries the offset of each of its tiles."""
    count = range(ops // 7)
    starts = ", ".join(f"%v{i} = %at{i}" for i in count)
    nexts = ", ".join(f"%next{i}" for i in count)
    types = ", ".join("i32" for _ in count)
    tiles = "".join(
        f"{tile(i, f'v{i}')}%next{i} = arith.addi %v{i}, %stride : i32\n" for i in count
    )
    return function(f"""{"".join(map(offset, count))}
%stride = arith.constant {len(count) * 256} : i32
%end:{len(count)} = scf.for %i = %c0 to %n step %c1 iter_args({starts}) -> ({types}) : i32 {{
{declare("a", "b")}{tiles}scf.yield {nexts} : {types}
}}""")


def nest(depth):
    """Loops within loops, each with a tile of its own."""
    text = ""
    for level in range(depth):
        outer = f"index{level - 1}" if level else "c0"
        text += f"""scf.for %i{level} = %c0 to %n step %c1 : i32 {{
%row{level} = arith.muli %{outer}, %n : i32
%index{level} = arith.addi %row{level}, %i{level} : i32
%at{level} = arith.muli %index{level}, %c256 : i32
{declare(f"a{level}", f"b{level}")}{tile(level, f"at{level}", f"a{level}", f"b{level}")}"""
    return text + "}\n" * depth


def nests(ops):
    """Nests that are 8 deep."""
    return function(nest(8) * (ops // 96))


SHAPES = [
    unrolled,
    chain,
    buffers,
    branches,
    one_condition,
    loops,
    rows,
    long_loop,
    nests,
    conditionals,
    swaps,
    counters,
    views,
    tensors,
    queues,
    scalars,
    calls,
    kernels,
]

TENSOR = "tensor<64x256xf32>"


def linalg_function(count, name):
    steps = "".join(
        f"%v{i + 1} = linalg.{('add', 'mul')[i % 2]} ins(%v{i}, %w : {TENSOR}, {TENSOR})"
        f" outs(%empty : {TENSOR}) -> {TENSOR}\n"
        for i in range(count)
    )
    return f"""func.func @{name}(%v0: {TENSOR}, %w: {TENSOR}) -> {TENSOR} {{
%empty = tensor.empty() : {TENSOR}
{steps}return %v{count} : {TENSOR}
}}
"""


def linalg_chain(ops):
    """Each linalg op counts with the two ops of its body."""
    return linalg_function(ops // 3, "kernel")


def linalg_functions(ops):
    return "".join(linalg_function(8, f"kernel{i}") for i in range(max(ops // 27, 1)))


def linalg_results(ops):
    """Each result takes its own op on the same inputs."""
    count = range(ops // 5)
    steps = "".join(
        f"""%c{i} = arith.constant dense<{i + 2}.0> : {TENSOR}
%r{i} = linalg.mul ins(%x, %c{i} : {TENSOR}, {TENSOR}) outs(%empty : {TENSOR}) -> {TENSOR}
"""
        for i in count
    )
    types = ", ".join(TENSOR for _ in count)
    return f"""func.func @kernel(%x: {TENSOR}) -> ({types}) {{
%empty = tensor.empty() : {TENSOR}
{steps}return {", ".join(f"%r{i}" for i in count)} : {types}
}}"""


def row_sums(count, columns, get_step, gives_rows):
    """Steps that each make %v{i + 1}, with the help of a sum over each row of a matrix."""
    matrix, rows = f"tensor<64x{columns}xf32>", "tensor<64xf32>"

    def sum_rows(i, source):
        return f"""%sum{i} = linalg.reduce {{ arith.addf }} ins({source} : {matrix})
  outs(%zeros : {rows}) dimensions = [1]
"""

    result = rows if gives_rows else matrix
    return f"""func.func @kernel(%x: {matrix}, %v0: {result}) -> {result} {{
%matrix = tensor.empty() : {matrix}
%rows = tensor.empty() : {rows}
%zeros = arith.constant dense<0.0> : {rows}
{"".join(get_step(i, matrix, rows, sum_rows) for i in range(count))}return %v{count} : {result}
}}"""


def linalg_norms(ops):
    """Each step divides the rows of the last by their sums."""

    def normalize(i, matrix, rows, sum_rows):
        return f"""{sum_rows(i, f"%v{i}")}
%wide{i} = linalg.broadcast ins(%sum{i} : {rows}) outs(%matrix : {matrix}) dimensions = [1]
%v{i + 1} = linalg.div ins(%v{i}, %wide{i} : {matrix}, {matrix})
    outs(%matrix : {matrix}) -> {matrix}
"""

    return row_sums(ops // 8, 256, normalize, gives_rows=False)


def linalg_long_rows(ops):
    """Independent sums over rows that do not fit in local memory."""

    def add_moment(i, matrix, rows, sum_rows):
        return f"""%c{i} = arith.constant dense<{i + 2}.0> : {matrix}
%m{i} = linalg.max ins(%x, %c{i} : {matrix}, {matrix}) outs(%matrix : {matrix}) -> {matrix}
{sum_rows(i, f"%m{i}")}
%v{i + 1} = linalg.add ins(%v{i}, %sum{i} : {rows}, {rows}) outs(%rows : {rows}) -> {rows}
"""

    return row_sums(ops // 10, 1 << 16, add_moment, gives_rows=True)
