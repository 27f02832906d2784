"""Valid but senseless scripts and kernels."""

import re

from fuzzing import schedules
from fuzzing.schedules import ANY, BUFFERS, KERNEL

COUNTS = [1, 2, 2, 2, 3, 3, 4, 5, 100_000, 2**31 - 1]
PARAMETERS = [*COUNTS, 0, -1, 2**31, 2**63 - 1, -(2**63)]
CONSTANTS = [0, 0, 1, -1, -8, 3, 7, 255, 65536, 2**30, 2**31 - 1, -(2**31), 2**62, 2**63 - 1]
PASSES = ["canonicalize", "cse", "loop-invariant-code-motion", "control-flow-sink", "sccp"]
PASSES += ["scf-for-to-while", "int-range-optimizations", "scf-for-loop-peeling"]
PASSES += ["scf-for-loop-specialization", "convert-scf-to-cf", "arith-unsigned-when-equivalent"]
OP_NAMES = ["scf.for", "scf.if", "scf.yield", "func.func", "func.return", "arith.constant"]
OP_NAMES += ["ascend.buffer", "ascendc.data_copy_l2", "no.such_op"]
STAGES = [
    f"%n = transform.ascend.normalize %k : {KERNEL}",
    f"transform.ascend.plan_memory %k drop_slots : {KERNEL}",
    f"transform.ascend.insert_sync %k : {KERNEL}",
    f"transform.ascend.finalize %k : {KERNEL}",
]


def attempt(body):
    """Runs the body on the kernels %k, and goes on if it is refused."""
    return f"""transform.sequence %payload : {ANY} failures(suppress) {{ ^bb0(%outer: {ANY}):
transform.sequence %outer : {ANY} failures(propagate) {{ ^bb0(%inner: {ANY}):
%k = transform.ascend.get_kernels %inner : ({ANY}) -> {KERNEL}
{body}
}}
}}"""


def match(name, op):
    return f'{name} = transform.structured.match ops{{["{op}"]}} in %k : ({KERNEL}) -> {ANY}\n'


def select(random, usual):
    """Defines %h: the usual ops, or others, all, none, or some twice."""
    kind = random.randrange(12)
    if kind == 0:
        return f"%h = transform.structured.match in %k : ({KERNEL}) -> {ANY}\n"
    if kind == 1:
        return match("%h", random.choice(OP_NAMES))
    if kind == 2:
        other = match("%b", random.choice([usual, *OP_NAMES]))
        return f"{match('%a', usual)}{other}%h = transform.merge_handles %a, %b, %a : {ANY}\n"
    return match("%h", usual)


def loop_step(random):
    count, kind, text = random.choice(COUNTS), "", select(random, "scf.for")
    if random.random() < 0.2:
        text += f"%p = transform.param.constant {random.choice(PARAMETERS)} : i64"
        text += " -> !transform.param<i64>\n"
        count, kind = "%p", ", !transform.param<i64>"
    legal, back = random.choice(["", "where_legal"]), random.choice(["", "back"])
    steps = [
        *(
            f"%r:2 = transform.ascend.{op} %h by {count} {legal} : ({ANY}{kind}) -> ({ANY}, {ANY})"
            for op in ("unroll", "interleave", "coarsen", "split")
        ),
        f"transform.ascend.pipeline %h distance {count} {legal} : {ANY}{kind}",
        f"transform.ascend.peel %h iterations {count} {back} {legal} : {ANY}{kind}",
        f"transform.ascend.unroll_fully %h up_to {count} : {ANY}{kind}",
        f"%r = transform.ascend.fuse %h {legal} : ({ANY}) -> {ANY}",
        f"transform.ascend.hoist %h {legal} : {ANY}",
        f"transform.ascend.reorder %h : {ANY}",
    ]
    return text + random.choice(steps)


def buffer_step(random):
    text = select(random, "func.func")
    text += f"%t = transform.ascend.get_buffers %h : ({ANY}) -> {BUFFERS}\n"
    slots = f"slots {random.choice([*COUNTS, 9, 64, 65])} {random.choice(['', 'as_fits'])}"
    steps = [
        *[f"%r = transform.ascend.multi_buffer %t {slots} : {BUFFERS}"] * 3,
        f"%r = transform.ascend.privatize %t : {BUFFERS}",
        f"%r = transform.ascend.get_readers %t : ({BUFFERS}) -> {ANY}",
        f"%r = transform.ascend.get_writers %t : ({BUFFERS}) -> {ANY}",
    ]
    return text + random.choice(steps)


def any_handle_step(random):
    plain = ["plan_memory", "insert_sync", "finalize", "check", "describe", "set_cache_hint"]
    plain += ["prepare_linalg", "fuse_producers", "stream_tiles", "stage_tiles", "lower_tiles"]
    finding = ["get_kernels", "get_loops", "plan_tiles", "map_to_cores", "from_linalg"]
    finding += ["match_tensor_functions", "auto_schedule"]
    steps = [
        *(f"transform.ascend.{op} %h : {ANY}" for op in plain),
        *(f"%r = transform.ascend.{op} %h : ({ANY}) -> {ANY}" for op in finding),
        *(
            f"%r = transform.ascend.{op} %h : ({ANY}) -> !transform.any_param"
            for op in ("snapshot", "estimate_cycles", "get_core_tile")
        ),
        *(
            f"transform.ascend.match.{op} : {ANY}"
            for op in ("pipe %h v", "copy %h from gm", "memory %h ub")
        ),
        f"%r = transform.ascend.normalize %h : {ANY}",
        f"transform.ascend.finalize %h keep_sync : {ANY}",
        f'transform.ascend.emit %h to "/dev/null" : {ANY}',
    ]
    return select(random, random.choice(["func.func", *OP_NAMES])) + random.choice(steps)


def apply_pass(name):
    return f'%r = transform.apply_registered_pass "{name}" to %k : ({KERNEL}) -> {ANY}'


def upstream_step(random):
    """One that keeps a program's meaning."""
    loops = f"%h = transform.ascend.get_loops %k innermost : ({KERNEL}) -> {ANY}\n"
    steps = [
        apply_pass(random.choice(PASSES)),
        f"transform.apply_cse to %k : {KERNEL}",
        f"transform.apply_dce to %k : {KERNEL}",
        f"transform.apply_patterns to %k {{transform.apply_patterns.canonicalization}} : {KERNEL}",
        f"{loops}transform.apply_licm to %h : {ANY}",
        f"{loops}transform.loop.unroll %h {{factor = {random.choice([2, 3])}}} : {ANY}",
        f'{loops}transform.loop.outline %h {{func_name = "part"}} : ({ANY}) -> ({ANY}, {ANY})',
    ]
    return random.choice(steps)


def pattern_step(random):
    return schedules.pattern_step(random).replace("%kernel", "%k")


def region_step(random):
    """Steps on a copy of the kernel."""
    steps = [random.choice([*STAGES, simple_step(random)]) for _ in range(random.randrange(3))]
    body = "\n".join(
        f"transform.sequence %c : {KERNEL} failures(propagate) {{ ^bb0(%own: {KERNEL}):\n"
        f"{rename_kernels(step, '%own')}\n}}"
        for step in steps
        if "normalize" not in step and "apply_registered_pass" not in step
    )
    region = f"{{ ^bb0(%c: {KERNEL}):\n{body}\ntransform.yield %c : {KERNEL} }}"
    keep = f"{{ ^bb0(%c: {KERNEL}):\ntransform.yield %c : {KERNEL} }}"
    if random.random() < 0.5:
        return f"%chosen = transform.ascend.choose %k : {KERNEL} {region}, {keep}"
    return f"%chosen = transform.alternatives %k : {KERNEL} -> {KERNEL} {region}, {keep}"


def rename_kernels(step, name):
    return re.sub(r"%k\b", name, step)


def simple_step(random):
    kinds = {loop_step: 5, buffer_step: 2, any_handle_step: 2, upstream_step: 4, pattern_step: 1}
    return random.choices(list(kinds), list(kinds.values()))[0](random)


def senseless_script(random):
    """The four stages, with anything before, between and after them."""
    steps = []
    for stage, most in zip([*STAGES, ""], [1, 5, 2, 2, 1], strict=False):
        for _ in range(random.randint(0, most)):
            steps.append((region_step if random.random() < 0.1 else simple_step)(random))
        steps.append(stage)
    return "\n".join(map(attempt, steps))


def substitute(random, pattern, text, replace):
    """Replaces the last group of one match of the pattern."""
    matches = list(re.finditer(pattern, text, re.M))
    if not matches:
        return text
    found = random.choice(matches)
    start, end = found.span(found.lastindex)
    return text[:start] + str(replace(found)) + text[end:]


def retype_loop(random, text):
    """Counts one loop in another integer type."""
    kind = random.choice(["i8", "i16", "i64", "i128", "index"])
    narrow, widen = "arith.trunci", "arith.extsi"
    if kind in ("i64", "i128"):
        narrow, widen = widen, narrow
    if kind == "index":
        narrow = widen = "arith.index_cast"
    name = f"%t{len(text)}"

    def replace(found):
        indent, counter, *bounds, _ = found.groups()
        casts = "".join(
            f"{name}_{i} = {narrow} {b} : i32 to {kind}\n" for i, b in enumerate(bounds)
        )
        sign = random.choice(["", "", "unsigned"])
        head = f"scf.for {sign} {name} = {name}_0 to {name}_1 step {name}_2 : {kind} {{"
        return f"{casts}{indent}{head}\n{counter} = {widen} {name} : {kind} to i32"

    loops = list(
        re.finditer(r"^( *)scf.for (\S+) = (\S+) to (\S+) step (\S+) +(: i32 \{)", text, re.M)
    )
    if not loops:
        return text
    found = random.choice(loops)
    return text.replace(found[0], replace(found), 1)


def replace_operand(random, text):
    """Uses an earlier value of the same type in place of another."""
    definitions = list(re.finditer(r"^ *(%\w+) = .*[:,] (\S+)$", text, re.M))
    types = {found[1]: found[2] for found in definitions}

    def replace(use):
        others = [d[1] for d in definitions if d.end() < use.start() and d[2] == types.get(use[1])]
        return random.choice(others[-6:] or [use[1]])

    return substitute(random, r"(?<=\S)[ \[(](%\w+)(?! =)\b", text, replace)


WRAPPERS = [
    "scf.execute_region {{\n{0}\nscf.yield\n}}",
    "scf.execute_region {{\ncf.br ^next\n^next:\n{0}\nscf.yield\n}}",
    "scf.forall (%thread) in (1) {{\n{0}\n}}",
    "affine.for %again = 0 to 2 {{\n{0}\n}}",
    "memref.alloca_scope {{\n{0}\n}}",
    "{0}\n{0}",
    "",
]
ATTRIBUTES = [
    *(f'ascend.stage = "{stage}"' for stage in ("sequential", "planned", "synchronized")),
    *(f"ascend.event_ids = {ids}" for ids in ("3", "{}", "{MTE2_V = -1}", "{MTE2_V = 99, X = 1}")),
    'ascend.event_ids = {V_MTE3 = "one", V_S = 1 : i128}',
]


def senseless_kernel(random, text):
    """The kernel with a number, an operand, a type, a statement or an attribute changed."""

    def number(pattern):
        return lambda: substitute(random, pattern, text, lambda _: random.choice(CONSTANTS))

    def constant():
        def replace(found):
            half = 2 ** (int(found[1]) - 1)
            return (random.choice(CONSTANTS) + half) % (2 * half) - half

        return substitute(random, r"constant (?=-?\d+ : u?i(\d+))(-?\d+)", text, replace)

    def statement():
        wrapper = random.choice(WRAPPERS)
        return substitute(random, r"^ +(ascendc\..*)$", text, lambda s: wrapper.format(s[1]))

    def attribute():
        chosen = random.choice(ATTRIBUTES)
        without = re.sub(chosen.split()[0] + r' = ("\w+"|\{.*?\}), ', "", text)
        return without.replace("ascendc.global}", f"{chosen}, ascendc.global}}")

    def rename(pattern, words):
        return lambda: substitute(random, pattern, text, lambda _: random.choice(words))

    def everywhere(pattern, words):
        found = random.choice(re.findall(pattern, text) or [None])
        return text.replace(found, random.choice(words)) if found else text

    operations = ["addi", "subi", "muli", "divsi", "divui", "remsi", "remui", "shli", "shrsi"]
    operations += ["shrui", "xori", "andi", "minui", "maxsi", "ceildivsi", "floordivsi"]
    changes = {
        constant: 8,
        statement: 3,
        attribute: 1,
        number(r"\b(?:bytes|slots|at) (\d+)"): 2,
        rename(r"arith\.(addi|muli|remsi|divsi) ", operations): 3,
        rename(r"ascend.buffer .*?( at \d+| slots \d+)", ["", " slots 3"]): 1,
        rename(r"\b(vec(?:in|out|calc))\b", ["a1", "a2", "co1", "vecin", "gm", "tscm"]): 1,
        lambda: everywhere(r"<\d+x", [f"<{size}x" for size in (0, 1, 2**31, 2**62, "?", "*")]): 2,
        lambda: everywhere(r"xf\d\d\b", ["xi1", "xi4", "xi128", "xindex", "xf64", "xi8"]): 0.5,
        lambda: retype_loop(random, text): 3,
        lambda: replace_operand(random, text): 5,
    }
    return random.choices(list(changes), list(changes.values()))[0]()
