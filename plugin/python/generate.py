"""Writes the package's _steps.py and enums.py from the TableGen records."""

import argparse
import json
import keyword
import re
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Record = dict[str, Any]

STEPS_HEADER = '''\
"""A method for each `transform.ascend` op. Generated from TableGen; do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from ._caller import AttributeLike, Caller, In, Operand, Out, Result, Setting, TypeLike


class BuiltinSteps(Caller[In, Out]):
'''

ENUMS_HEADER = '''\
"""The enums of the ascendc dialect. Generated from TableGen; do not edit."""

from ._enum import AttributeEnum
'''

# What a result is when ODS says only which kind of handle it must be.
GENERAL_TYPES = {
    "TransformHandleTypeInterface": "!transform.any_op",
    "TransformValueHandleTypeInterface": "!transform.any_value",
    "TransformParamTypeInterface": "!transform.any_param",
}


# ODS lets these give any handle of the right kind, but the steps that follow want this type.
USUAL_RESULTS = {
    "ascend.get_kernels": "!transform.ascend.kernel",
    "ascend.get_buffers": "!transform.ascend.buffer",
}


def spell(name: str) -> str:
    """The Python name of an op or argument."""
    name = re.sub(r"(?<=[a-z])([A-Z])", r"_\1", name).lower().replace(".", "_")
    return name + "_" if keyword.iskeyword(name) else name


class Records:
    def __init__(self, everything: Record) -> None:
        self.everything = everything

    def deriving(self, base: str) -> list[Record]:
        return [self.everything[name] for name in self.everything["!instanceof"][base]]

    def follow(self, reference: Record) -> Record:
        record: Record = self.everything[reference["def"]]
        return self.follow(record["constraint"]) if is_a(record, "OpVariable") else record

    def members(self, dag: Record) -> dict[str, Record]:
        return {name: self.follow(value) for value, name in dag["args"]}

    def type_of(self, constraint: Record) -> str | None:
        """The most general type that meets `constraint`, if it names one kind of handle."""
        if is_a(constraint, "TypeDef"):
            return f"!transform.{constraint['mnemonic']}"
        if constraint.get("baseType"):
            return self.type_of(self.follow(constraint["baseType"]))
        return GENERAL_TYPES.get(constraint["!name"])

    def storage_of(self, attribute: Record) -> str:
        """How an attribute stores a plain value, as `_caller.to_attribute` takes it."""
        if is_a(attribute, "EnumInfo"):
            cases = {
                case["str"]: case["value"] for case in map(self.follow, attribute["enumerants"])
            }
            return f"'i{attribute['bitwidth']}', {cases!r}"
        if attribute.get("baseAttr"):
            return self.storage_of(self.follow(attribute["baseAttr"]))
        value_type = attribute.get("valueType")
        if width := value_type and self.follow(value_type).get("bitwidth"):
            return f"'{'f' if 'Float' in attribute['storageType'] else 'i'}{width}'"
        return repr(attribute["storageType"].strip().removeprefix("::mlir::"))


def is_a(record: Record, base: str) -> bool:
    return base in record["!superclasses"]


@dataclass
class Parameter:
    name: str
    annotation: str
    is_required: bool

    def __str__(self) -> str:
        default = "" if self.is_required else " | None = None"
        return f"{spell(self.name)}: {self.annotation}{default}"


def describe_arguments(
    records: Records, arguments: dict[str, Record]
) -> tuple[list[Parameter], list[str], list[str]]:
    """The method's parameters, and the expressions for the op's operands and attributes."""
    parameters, operands, settings = [], [], []
    for name, argument in arguments.items():
        if is_a(argument, "Attr"):
            # `slots` and `static_slots` are one parameter, which is a handle or a number.
            shared = name.removeprefix("static_")
            if shared == name or shared not in arguments:
                shared = name
                is_optional = argument["isOptional"] or argument["defaultValue"]
                parameters.append(Parameter(name, "AttributeLike", not is_optional))
            value = spell(name) if shared == name else f"self._if_literal({spell(shared)})"
            settings.append(f"Setting({name!r}, {value}, {records.storage_of(argument)})")
            continue
        value, annotation = spell(name), "In"
        is_variadic = is_a(argument, "Variadic")
        if f"static_{name}" in arguments:
            value, annotation = f"self._if_handle({value})", "In | AttributeLike"
        elif is_variadic:
            annotation = "Sequence[In]"
        parameters.append(
            Parameter(name, annotation, not is_variadic and not is_a(argument, "Optional"))
        )
        handles = f"{value} or ()" if is_variadic else f"[{value}]"
        operands.append(f"Operand({handles}, {records.type_of(argument)!r})")
    return parameters, operands, settings


def describe_results(records: Records, op: Record, operands: list[str]) -> list[str]:
    traits = [records.follow(trait) for trait in op["traits"]]
    results = []
    for name, result in records.members(op["results"]).items():
        alike = [t["values"] for t in traits if is_a(t, "AllTypesMatch") and name in t["values"]]
        like = next((operands.index(n) for group in alike for n in group if n in operands), None)
        if any(trait["!name"] == "SameOperandsAndResultType" for trait in traits):
            like = 0
        is_fixed = not is_a(result, "Variadic") and not is_a(result, "Optional")
        type = USUAL_RESULTS.get(op["opName"], records.type_of(result))
        results.append(f"Result({type!r}, like={like}, is_fixed={is_fixed})")
    return results


def write_step(records: Records, op: Record) -> str:
    arguments = records.members(op["arguments"])
    parameters, operands, settings = describe_arguments(records, arguments)
    operand_names = [name for name, argument in arguments.items() if not is_a(argument, "Attr")]
    results = describe_results(records, op, operand_names)
    has_segments = any(trait["def"] == "AttrSizedOperandSegments" for trait in op["traits"])

    signature = ["self", *map(str, sorted(parameters, key=lambda p: not p.is_required))]
    if results:
        signature += ["*", "result_types: Sequence[TypeLike] | None = None"]
    is_single = len(results) == 1 and results[0].endswith("is_fixed=True)")
    returned = "Out" if is_single else "list[Out]" if results else "None"
    text = f"{op['summary']}.\n{textwrap.dedent(op['description'])}".strip()
    return f"""
    def {spell(op["opName"].removeprefix("ascend."))}({", ".join(signature)}) -> {returned}:
        {text!r}
        {"return " if results else ""}self._call_step(
            "transform.{op["opName"]}",
            [{", ".join(operands)}],
            [{", ".join(settings)}],
            [{", ".join(results)}],
            {"result_types" if results else "None"},
            has_segments={has_segments},
        ){"[0]" if is_single else ""}
"""


def write_enum(records: Records, enum: Record) -> str:
    lines = [f"\n\nclass {enum['className']}(AttributeEnum):", f"    {enum['summary']!r}", ""]
    for case in map(records.follow, enum["enumerants"]):
        name = case["symbol"] + ("_" if keyword.iskeyword(case["symbol"]) else "")
        lines.append(f"    {name} = {case['value']}")
    lines += [
        "",
        "    @staticmethod",
        "    def _width() -> int:",
        f"        return {enum['bitwidth']}",
    ]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", nargs="+")
    parser.add_argument("--tblgen", required=True)
    parser.add_argument("--include", nargs="+", required=True)
    parser.add_argument("--output", type=Path, required=True)
    options = parser.parse_args()

    steps, enums = {}, {}
    # One at a time, as the files need not agree on their local names.
    for path in options.records:
        command = [options.tblgen, "--dump-json", path, *(f"-I{i}" for i in options.include)]
        records = Records(json.loads(subprocess.check_output(command)))
        if "Op" in records.everything["!instanceof"]:
            for op in records.deriving("Op"):
                if op["opName"].startswith("ascend.") and not op["regions"]["args"]:
                    steps[op["opName"]] = write_step(records, op)
        if "EnumInfo" in records.everything["!instanceof"]:
            for enum in records.deriving("EnumInfo"):
                if enum["cppNamespace"] == "::mlir::ascendc":
                    enums[enum["className"]] = write_enum(records, enum)

    options.output.mkdir(parents=True, exist_ok=True)
    for name, header, parts in [("_steps", STEPS_HEADER, steps), ("enums", ENUMS_HEADER, enums)]:
        body = "".join(text for _, text in sorted(parts.items()))
        (options.output / f"{name}.py").write_text(header + body, encoding="utf-8")


if __name__ == "__main__":
    main()
