"""Front-end kernels of a given size, one for each way in which a kernel can grow."""

GM = "!ascendc.global_tensor<*xf32>"
UB = "!ascendc.local_tensor<256xf32>"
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


def tile_loop(bound="n"):
    body = f"%at = arith.muli %i, %c256 : i32\n{declare('a', 'b')}{tile('', 'at')}"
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
    return function(tile_loop() * (ops // 10))


def kernels(ops):
    """One small kernel for every hundred ops, as each is searched on its own."""
    return "".join(function(tile_loop(), f"kernel{i}") for i in range(ops // 100))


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
    return function(text + "}\n" * depth)


SHAPES = [unrolled, chain, buffers, branches, loops, kernels, conditionals]
