"""The ascendc ops as TableGen defines them, and an example of each."""

import itertools
import json
from dataclasses import dataclass
from pathlib import Path

LOCAL, GLOBAL = "!ascendc.local_tensor<64xf16>", "!ascendc.global_tensor<*xf16>"
POINTER, QUEUE = "memref<?xui8, 22>", "!ascendc.queue<vecin, 2>"

# An example of each constraint and type that needs more than its name.
TYPES = {
    **dict.fromkeys(["Int", "AnyInteger", "AnySignlessIntegerOrIndex", "AnyType"], "i32"),
    **dict.fromkeys(["Scalar", "AnyFloat"], "f16"),
    **dict.fromkeys(["AnyMemRef", "AnyRankedOrUnrankedMemRef"], POINTER),
    **{name: name.lower() for name in ["I1", "I16", "I32", "I64", "UI8", "UI16", "UI32", "UI64"]},
    "AnyUnsignedInteger": "ui64",
    "AnyQueue": QUEUE,
    "LocalOrGlobal": LOCAL,
    "AscendC_LocalTensor": LOCAL,
    "AscendC_GlobalTensor": GLOBAL,
    "AscendC_Queue": QUEUE,
    "AscendC_QueBind": "!ascendc.que_bind<vecin, vecout, 1>",
    "AscendC_Tbuf": "!ascendc.tbuf<veccalc>",
    "AscendC_TbufPool": "!ascendc.tbuf_pool<vecin, 4>",
    "AscendC_LocalMemAllocator": "!ascendc.local_mem_allocator<1>",
    "AscendC_DataCopyPadExtParams": "!ascendc.data_copy_pad_ext_params<f16>",
    "AscendC_MrgSortSrcList": "!ascendc.mrg_sort_src_list<f16>",
}
ATTRIBUTES = {"UnitAttr": "unit", "TypeAttr": "f16", "StrAttr": '"text"', "UI8Attr": "2 : ui8"}


@dataclass
class Argument:
    name: str
    kind: str  # operand, attribute or result
    optional: bool
    variadic: bool
    constraint: dict


class Definitions:
    """Reads what `llvm-tblgen --dump-json` makes of a file of ops."""

    def __init__(self, path):
        self.records = json.loads(Path(path).read_text())
        self.numbers = itertools.count()
        self.ops = {
            f"{self.get(op['opDialect'])['name']}.{op['opName']}": op for op in self.of("Op")
        }

    def of(self, base):
        return [self.records[name] for name in self.records["!instanceof"][base]]

    def get(self, reference):
        return self.records[reference["def"]]

    def matmul(self):
        fields = self.records["AscendC_MatmulConfigAttr"]["parameters"]["args"]
        config = ", ".join(
            f"{name} = {'true' if 'Bool' in self.get(field)['cppType'] else '1 : i32'}"
            for field, name in fields
        )
        matrix = "gm, 0 : i32, f16, false, 0 : i32, "
        return f"!ascendc.matmul<{matrix * 3}gm, 0 : i32, f16, <{config}>>"

    def example(self, constraint):
        name = constraint["!name"]
        if known := TYPES.get(name) or ATTRIBUTES.get(name):
            return known
        if "enumerants" in constraint:
            cases = constraint["enumerants"]
            return f"{self.get(cases[len(cases) // 2])['value']} : i{constraint['bitwidth']}"
        if "allowedTypes" in constraint:
            return self.example(self.get(constraint["allowedTypes"][0]))
        if name == "AscendC_Matmul" or "TypeAttrOf" in constraint["!superclasses"]:
            return self.matmul()
        return "!ascendc." + constraint["mnemonic"] if "mnemonic" in constraint else "[i32, i8]"

    def arguments(self, op):
        """The operands and attributes of an op, then its results."""
        found = []
        for kind, field in ("operand", "arguments"), ("result", "results"):
            for reference, name in op[field]["args"]:
                constraint = self.get(reference)
                bases = constraint["!superclasses"]
                optional = "Optional" in bases or bool(constraint.get("isOptional"))
                constraint = self.get(constraint.get("baseType", reference))
                role = "attribute" if "Attr" in bases else kind
                found.append(Argument(name, role, optional, "Variadic" in bases, constraint))
        return found

    def function(self, name, with_optional=True, replace=None):
        """A function that holds one op in generic form. `replace` gives some arguments' types."""
        operands, sizes, attributes, results = [], [], [], []
        for argument in self.arguments(self.ops[name]):
            example = (replace or {}).get(argument.name) or self.example(argument.constraint)
            count = 2 if argument.variadic else int(with_optional or not argument.optional)
            if argument.kind == "attribute":
                attributes += [f"{argument.name} = {example}"] * count
            elif argument.kind == "result":
                results.append(example)
            else:
                operands += [example] * count
                sizes.append(str(count))
        if any(trait["def"] == "AttrSizedOperandSegments" for trait in self.ops[name]["traits"]):
            attributes.append(f"operandSegmentSizes = array<i32: {', '.join(sizes)}>")

        values = [f"%a{index}" for index in range(len(operands))]
        parameters = ", ".join(f"%a{index}: {type_}" for index, type_ in enumerate(operands))
        properties = f"<{{{', '.join(attributes)}}}>" if attributes else ""
        return (
            f"func.func @f{next(self.numbers)}({parameters}) {{\n"
            f'  {f"%r:{len(results)} = " if results else ""}"{name}"({", ".join(values)}) '
            f"{properties} : ({', '.join(operands)}) -> ({', '.join(results)})\n  return\n}}"
        )
