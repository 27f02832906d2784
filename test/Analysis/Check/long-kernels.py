# RUN: %python %s
"""What keeps the checker's cost linear neither hides a race nor leaves a false doubt."""

from batch import opt
from large_kernels import GM, function

UB = "!ascendc.local_tensor<*xf32>"
DRAIN = "ascendc.pipe_barrier pipe_all\n"
TILES = 200


def place(name, tile, tiles=1):
    return f"""%{name}_at = "emitc.constant"() <{{value = {tile * 256} : ui32}}> : () -> ui32
%{name}_size = "emitc.constant"() <{{value = {tiles * 64} : ui32}}> : () -> ui32
%{name} = ascendc.local_tensor_v2 veccalc, %{name}_at, %{name}_size : {UB}
"""


def fill(name, count="c64"):
    return f"ascendc.duplicate_l2 %{name}, %one, %{count} : {UB}, f32, i32\n"


def store(name, count="c64"):
    return f"ascendc.data_copy_l2 %y, %{name}, %{count} : {GM}, {UB}, i32\n"


def check(body):
    constants = f"""%c64 = arith.constant 64 : i32
%count = arith.constant {TILES * 64} : i32
%one = arith.constant 1.0 : f32
{place("all", 0, TILES)}{fill("all", "count")}{DRAIN}"""
    return opt(function(constants + body), "--ascend-check=strict=true").stderr.decode()


def store_among_writes(tile):
    """Writes every other tile, then stores one in launches that the search does not find."""
    writes = "".join(place(f"t{i}", i) + fill(f"t{i}") for i in range(0, TILES, 2))
    return f"""{writes}{place("old", tile)}
%square = arith.muli %n, %n : i32
%is_two = arith.cmpi eq, %square, %c2 : i32
scf.if %is_two {{ {store("old")} }}
{DRAIN}{store("all", "count")}"""


assert "cannot prove that the read by data_copy_l2" in check(store_among_writes(2))
assert "synchronization is proven" in check(store_among_writes(3))

# Two tensors change places in many conditionals, and never reach the tile between them.
swaps = "".join(
    f"""%limit{i} = arith.constant {i} : i32
%if{i} = arith.cmpi slt, %limit{i}, %n : i32
%a{i + 1}, %b{i + 1} = scf.if %if{i} -> ({UB}, {UB}) {{ scf.yield %b{i}, %a{i} : {UB}, {UB} }}
    else {{ scf.yield %a{i}, %b{i} : {UB}, {UB} }}
"""
    for i in range(TILES)
)
tensors = place("a0", 0) + place("between", 1) + place("b0", 2)
messages = check(tensors + swaps + fill(f"a{TILES}") + store("between"))
assert "synchronization is proven" in messages and "warning" not in messages, messages
