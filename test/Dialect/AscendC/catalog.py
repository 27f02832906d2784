"""The definitions have the ops, types, attributes and enums of pyasc's catalog."""

# REQUIRES: shared
# RUN: llvm-tblgen --dump-json %tablegen_includes %source/include/ascend/Target/Tables.td -o %t
# RUN: llvm-tblgen --dump-json %tablegen_includes \
# RUN:   %source/include/ascend/Dialect/EmitAsc/EmitAsc.td -o %t.emitasc
# RUN: %python %s %shared/pyasc/catalog %t %t.emitasc | FileCheck %s
# CHECK: 475 ops, 87 types, 3 attributes, 31 enums

import json
import sys
from pathlib import Path

from definitions import Definitions

catalog = {}
for part in "ops", "types", "enums":
    catalog |= json.loads((Path(sys.argv[1]) / f"{part}.json").read_text())
ascendc, emitasc = map(Definitions, sys.argv[2:])


def compare(kind, ours, theirs):
    for name in sorted(ours.keys() | theirs.keys()):
        assert ours.get(name) == theirs.get(name), (name, ours.get(name), theirs.get(name))
    return f"{len(ours)} {kind}"


def shape(arguments):
    """The names of results are not part of the IR, and one operand has none in pyasc."""
    return [
        (kind, (name or "address") if kind != "result" else "", optional, variadic)
        for name, kind, optional, variadic in arguments
    ]


ops = compare(
    "ops",
    {
        name: shape((a.name, a.kind, a.optional, a.variadic) for a in dialect.arguments(op))
        for dialect in (ascendc, emitasc)
        for name, op in dialect.ops.items()
    },
    {
        op["name"]: shape(
            (a["name"], a.get("kind", "result"), "optional" in a, "variadic" in a)
            for a in op["arguments"] + op["results"]
        )
        for op in catalog["ops"]
    },
)

# These have a name in the catalog, but no such call in C++.
NOT_CALLS = {
    "LocalTensorAuto",
    "AscendIsAIC",
    "AscendIsAIV",
    "FftsCrossCoreSync",
    "SetFftsBaseAddr",
}
for op in catalog["ops"]:
    if op["api_name"] and op["api_name"] not in NOT_CALLS:
        assert op["api_name"] in ascendc.ops[op["name"]]["cpp"], op["name"]

types = compare(
    "types",
    {
        "!" + record["typeName"]: (
            len(record["parameters"]["args"]),
            record.get("cpp", "{nameAttr}"),
        )
        for record in ascendc.of("TypeDef") + emitasc.of("TypeDef")
    },
    {
        entry["name"]: (len(entry["parameters"]), (entry["cpp"] or "").partition("<")[0])
        for entry in catalog["types"]
    },
)
attributes = compare(
    "attributes",
    {
        "#" + record["attrName"]: [name for _, name in record["parameters"]["args"]]
        for record in ascendc.of("AttrDef")
    },
    {entry["name"]: [p["name"] for p in entry["parameters"]] for entry in catalog["attributes"]},
)
enums = compare(
    "enums",
    {
        enum["className"]: (
            f"i{enum['bitwidth']}",
            [(c["symbol"], c["value"], c["str"]) for c in map(ascendc.get, enum["enumerants"])],
        )
        for enum in ascendc.of("EnumInfo")
    },
    {
        enum["name"]: (
            enum["storage"],
            [(case["symbol"], case["value"], case["spelling"]) for case in enum["cases"]],
        )
        for enum in catalog["enums"]
    },
)
print(ops, types, attributes, enums, sep=", ")
