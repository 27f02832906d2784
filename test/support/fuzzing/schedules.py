"""Random schedules. Each turns %payload, a module, into %scheduled."""

ANY = "!transform.any_op"
KERNEL = "!transform.ascend.kernel"
BUFFERS = "!transform.ascend.buffer"
PATTERNS = [
    "repeats",
    "merge_adjacent",
    "in_place",
    "in_place_loaded",
    "shrink_buffers",
    "share_scratch",
    "forward_stores",
    "dead_writes",
    "fold_extremes",
]

AUTOMATIC = f"""%scheduled = transform.apply_registered_pass "ascend-auto-schedule" to %payload
    : ({ANY}) -> {ANY}"""


def loop_step(random, number):
    which = random.choice(["innermost", "innermost", "outermost", "all"])
    loops, count = f"%loops{number}", random.randint(2, 4)
    selection = f"{loops} = transform.ascend.get_loops %kernel {which} : ({KERNEL}) -> {ANY}\n"
    retiled = f"{loops} by {count} where_legal : ({ANY}) -> ({ANY}, {ANY})"
    back = random.choice(["", "back"])
    steps = [
        *(
            f"%step{number}:2 = transform.ascend.{op} {retiled}"
            for op in ("unroll", "interleave", "coarsen", "split")
        ),
        *[f"transform.ascend.pipeline {loops} distance {count - 1} where_legal : {ANY}"] * 3,
        f"transform.ascend.peel {loops} iterations {count // 2} {back} where_legal : {ANY}",
        f"%step{number} = transform.ascend.fuse {loops} where_legal : ({ANY}) -> {ANY}",
        f"transform.ascend.hoist {loops} where_legal : {ANY}",
        f"transform.ascend.unroll_fully {loops} up_to {count} : {ANY}",
        f"transform.ascend.reorder {loops} : {ANY}",
    ]
    return selection + random.choice(steps)


def pattern_step(random):
    sets = random.sample(PATTERNS, random.randint(1, 4))
    body = "".join(f"  transform.apply_patterns.ascend.{name}\n" for name in sets)
    return f"transform.apply_patterns to %kernel {{\n{body}}} : {KERNEL}"


def buffer_step(random, number):
    """Gives slots to all buffers, or to those that one pipe touches."""
    name = f"%buffers{number}"
    if number == 0:
        selection = f"{name} = transform.ascend.get_buffers %kernel : ({KERNEL}) -> {BUFFERS}"
    else:
        op = random.choice(["data_copy_l2", "muls_l2", "add_l2", "load_data_l0"])
        selection = f"""{name}_ops = transform.structured.match ops{{["ascendc.{op}"]}} in %kernel
    : ({KERNEL}) -> {ANY}
{name} = transform.ascend.get_buffers {name}_ops : ({ANY}) -> {BUFFERS}"""
    slots = random.choice([1, 2, 2, 2, 3, 3, 4, 5, 6, 7, 8])
    fits = random.choice(["", "", "as_fits"])
    step = f"transform.ascend.multi_buffer {name} slots {slots} {fits} : {BUFFERS}"
    return f"{selection}\n{name}_slots = {step}"


def by_hand(random):
    aliasing = "may_alias" if random.random() < 0.1 else ""
    lines = [
        f"%written = transform.ascend.get_kernels %payload : ({ANY}) -> {KERNEL}",
        f"%kernel = transform.ascend.normalize %written {aliasing} : {KERNEL}",
    ]
    if random.random() < 0.7:
        lines += [
            f"%all = transform.ascend.get_buffers %kernel : ({KERNEL}) -> {BUFFERS}",
            f"%private = transform.ascend.privatize %all : {BUFFERS}",
        ]
    for number in range(random.choice([0, 0, 1, 1, 2, 3])):
        lines.append(pattern_step(random) if random.random() < 0.25 else loop_step(random, number))
    lines += [buffer_step(random, number) for number in range(random.randint(1, 3))]
    waits = random.choice(["", "", "scalar_waits"])
    lines += [
        f"transform.ascend.plan_memory %kernel drop_slots : {KERNEL}",
        f"transform.ascend.insert_sync %kernel {waits} : {KERNEL}",
        f"transform.ascend.finalize %kernel : {KERNEL}",
        f"%scheduled = transform.cast %payload : {ANY} to {ANY}",
    ]
    return "\n".join(lines)
