"""Seeds faults in the text of a finished kernel."""

import re
from dataclasses import dataclass

FLAG = re.compile(r"( *)ascendc\.(set|wait)_flag (\w+), (%\w+)")
BARRIER = re.compile(r" *ascendc\.pipe_barrier")
REMAINDER = re.compile(r"( *%\w+ = arith\.remsi %\w+, )(%\w+)( : i32)")

# Deleting half a flag is always a fault. A schedule with no waste makes the next two faults.
HALF, FLAG_PAIR, ONE_BARRIER = "half a flag", "a flag", "a barrier"
# These may be harmless.
MOVE, PERIOD = "a moved flag", "another period"


@dataclass
class Mutant:
    kind: str
    change: str
    lines: list
    edits: dict

    def text(self):
        return "\n".join(self.edits.get(number, line) for number, line in enumerate(self.lines))


def find_wait(lines, start):
    """The wait that follows a set in its block, with the same id."""
    indent, _, event, name = FLAG.match(lines[start]).groups()
    for number in range(start + 1, len(lines)):
        if not lines[number].startswith(indent):
            return None
        flag = FLAG.match(lines[number])
        if flag and flag[3] == event and flag[4] == name:
            return number if (flag[1], flag[2]) == (indent, "wait") else None
    return None


def find_neighbour(lines, start, direction):
    """The next instruction in the block, if only flags and barriers come before it."""
    number = start + direction
    while FLAG.match(lines[number]) or BARRIER.match(lines[number]):
        number += direction
    indent = FLAG.match(lines[start])[1]
    return number if lines[number].startswith(f"{indent}ascendc.") else None


def mutate(text):
    lines = text.splitlines()
    # finalize ends a kernel with a barrier that orders it before the next one.
    last = max(number for number, line in enumerate(lines) if line.strip() == "return") - 1
    mutants = []

    def add(kind, number, edits):
        mutants.append(Mutant(kind, f"line {number + 1}: {lines[number].strip()}", lines, edits))

    for number, line in enumerate(lines[:last]):
        if flag := FLAG.match(line):
            add(HALF, number, {number: ""})
            if flag[2] == "set" and (wait := find_wait(lines, number)):
                add(FLAG_PAIR, number, {number: "", wait: ""})
            if other := find_neighbour(lines, number, -1 if flag[2] == "set" else 1):
                add(MOVE, number, {number: lines[other], other: line})
        elif BARRIER.match(line):
            add(ONE_BARRIER, number, {number: ""})
        elif (remainder := REMAINDER.match(line)) and remainder[2] != "%c2_i32":
            two = f"%two{number}"
            changed = f"{two} = arith.constant 2 : i32 {remainder[1]}{two}{remainder[3]}"
            add(PERIOD, number, {number: changed})
    return mutants
