# RUN: %python %s %source
"""A layer includes only itself and the layers before it."""

import re
import sys
from pathlib import Path

LAYERS = [
    ["Support"],
    ["Dialect"],
    ["Hardware"],
    ["Interfaces"],
    ["Models"],
    ["Analysis"],
    ["Simulator"],
    ["Transforms", "Conversion"],
    ["Target"],
    ["TransformOps"],
    ["Schedules", "Tuning", "Passes"],
    ["Scripting"],
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}

# The checker and the simulator are witnesses, so they share none of the solver's reasoning.
WITNESSES = ("Analysis/Check/", "Simulator/")
SOLVER = re.compile(
    r"Analysis/(Accesses|Coverage|Dependence|IndexMath|Liveness|Origins|Overlap|Polynomial)\.h"
)

source = Path(sys.argv[1])
faults = []
includes = 0
for top in (source / "lib", source / "include" / "ascend"):
    for path in sorted(top.glob("*/**/*")):
        if path.suffix not in (".h", ".cpp", ".td"):
            continue
        name = path.relative_to(top).as_posix()
        layer = name.split("/")[0]
        assert layer in RANK, f"{name} is in no known layer"
        for included in re.findall(
            r'^#?include "(?:ascend/)?([A-Z][^"]*)"', path.read_text(), re.M
        ):
            includes += 1
            if RANK.get(included.split("/")[0], 0) > RANK[layer]:
                faults.append(f"{name} includes {included}, from a later layer")
            if name.startswith(WITNESSES) and SOLVER.match(included):
                faults.append(f"{name} includes the solver's {included}")

assert includes > 100, "the pattern no longer finds the includes"
assert not faults, "\n".join(faults)
