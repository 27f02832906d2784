"""Writes the reference pages from the TableGen files under include/ascend."""

import argparse
import json
import re
import subprocess
import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

Record = dict[str, Any]

DEFINITIONS = Path(__file__).resolve().parents[2] / "include" / "ascend"
NOTICE = "<!-- Generated from include/ascend by the build target `reference`. -->"


class Definitions:
    """The records of all our TableGen files."""

    def __init__(self, command: list[str]) -> None:
        self.files = {path.name: path.read_text() for path in sorted(DEFINITIONS.rglob("*.td"))}
        included = set(re.findall(r'include "ascend/.*?([^/]*)"', "".join(self.files.values())))
        self.records: dict[str, Record] = {}
        for path in sorted(DEFINITIONS.rglob("*.td")):
            if path.name not in included:
                dump = json.loads(subprocess.check_output([*command, "--dump-json", str(path)]))
                records = {name: dump[name] for name in dump if not name.startswith("!")}
                link(records)
                self.records |= {k: v for k, v in records.items() if not v["!anonymous"]}

    def of(self, base: str) -> list[Record]:
        """Our records that derive from `base`, in the order in which they are written."""
        found = [r for r in self.records.values() if base in r["!superclasses"]]
        return sorted((r for r in found if place(r)[0] in self.files), key=place)

    def of_dialect(self, base: str, dialect: str) -> list[Record]:
        return [r for r in self.of(base) if r.get("opDialect", r.get("dialect"))["name"] == dialect]

    def title(self, file: str) -> str:
        """What the banner of a file says."""
        return self.files[file].partition(" - ")[2].partition("\n")[0].rstrip("/=- ")


def link(records: dict[str, Record]) -> None:
    """Replaces references by the records that they name, and dags by (name, value) pairs."""

    def resolve(value: Any) -> Any:
        if isinstance(value, list):
            return [resolve(item) for item in value]
        if isinstance(value, dict) and value["kind"] == "def":
            return records[value["def"]]
        if isinstance(value, dict) and value["kind"] == "dag":
            return [(name, resolve(item)) for item, name in value["args"]]
        return value

    for record in records.values():
        record.update({field: resolve(value) for field, value in record.items()})


def place(record: Record) -> tuple[str, int, str]:
    """The file and line of a record, or of the `defm` that made it."""
    file, _, line = record["!locs"][-1].rpartition(":")
    return Path(file).name, int(line), record["!name"]


def code(text: str) -> str:
    return f"`{text}`" if text else ""


def prose(text: str) -> str:
    """A summary, whose signs are not Markdown."""
    return re.sub(r"`[^`]*`|([*<~])", lambda m: f"\\{m[1]}" if m[1] else m[0], text)


def table(head: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join("| " + " | ".join(c.replace("|", "\\|") for c in row) + " |" for row in lines)


def syntax(record: Record) -> str:
    """An assembly format without its quoting."""
    text = " ".join((record["assemblyFormat"] or "").replace("attr-dict", "").split())
    text = re.sub(r"qualified\((type\([^()]*\)|\$\w+)\)", r"\1", text)
    text = re.sub(r"ref\(\$\w+\), ", "", text)
    text = re.sub(r"custom<\w+>\(((?:[^()]|\([^()]*\))*)\)", r"\1", text)
    return re.sub(r"`([^`]*)`", r"\1", text).replace("^", "").replace(" ,", ",").replace("  ", " ")


def mark(constraint: Record) -> str:
    if "Variadic" in constraint["!superclasses"]:
        return "..."
    is_optional = "Optional" in constraint["!superclasses"] or constraint.get("isOptional")
    return "?" if is_optional or constraint.get("defaultValue") else ""


def is_attribute(constraint: Record) -> bool:
    return "Attr" in constraint["!superclasses"]


def signature(op: Record) -> str:
    def names(arguments: list[tuple[str, Record]], attributes: bool) -> str:
        return ", ".join(n + mark(c) for n, c in arguments if is_attribute(c) == attributes)

    attributes, results = names(op["arguments"], True), names(op["results"], False)
    parts = names(op["arguments"], False), attributes and f"{{{attributes}}}"
    return " ".join(filter(None, [*parts, results and f"-> {results}"]))


def section(title: str, record: Record, *details: str) -> Iterator[str]:
    yield f"### {code(title)}"
    summary = record["summary"].rstrip(".")
    yield prose(summary[:1].upper() + summary[1:]) + "." if summary else ""
    yield textwrap.dedent(record["description"]).strip()
    yield from details


def op_section(dialect: str, op: Record) -> Iterator[str]:
    name = f"{dialect}.{op['opName']}"
    rows = []
    for kind, arguments in (("operand", op["arguments"]), ("result", op["results"])):
        for argument, constraint in arguments:
            constraint = constraint.get("constraint", constraint)
            role = "attribute" if is_attribute(constraint) else kind
            rows.append([code(f"{argument}{mark(constraint)}"), role, prose(constraint["summary"])])
    usage = f"Syntax: `{name} {syntax(op)}`" if syntax(op) else ""
    yield from section(name, op, usage, table(["Name", "Kind", "Type"], rows) if rows else "")


def dialect_page(definitions: Definitions, dialect: str) -> Iterator[str]:
    for base, sign in (("TypeDef", "!"), ("AttrDef", "#")):
        for index, record in enumerate(definitions.of_dialect(base, dialect)):
            yield "" if index else "## Types" if sign == "!" else "## Attributes"
            yield from section(f"{sign}{dialect}.{record['mnemonic']}", record)
    ops = definitions.of_dialect("Op", dialect)
    for file, group in groupby(ops, lambda op: place(op)[0]):
        yield f"## {definitions.title(file)}"
        for op in group:
            yield from op_section(dialect, op)


def ascendc_page(definitions: Definitions) -> Iterator[str]:
    ops = definitions.of_dialect("Op", "ascendc")
    for file, group in groupby(ops, lambda op: place(op)[0]):
        yield f"## {definitions.title(file)}"
        rows = []
        for op in group:
            own = syntax(op) if op["syntax"] else ""
            arguments = code(signature(op)) + (f"<br>written {code(own)}" if own else "")
            rows.append([code(op["opName"]), prose(op["summary"]), arguments, code(op["cpp"])])
        yield table(["Op", "Meaning", "Operands, {attributes}, results", "C++"], rows)

    for base, title in (("TypeDef", "Types"), ("AttrDef", "Attributes")):
        yield f"## {title}"
        rows = []
        for record in definitions.of_dialect(base, "ascendc"):
            parameters = ", ".join(name for name, _ in record["parameters"])
            meaning = code(record["cpp"]) if "cpp" in record else record["summary"]
            rows.append([code(record["mnemonic"]), code(parameters), meaning])
        yield table(["Name", "Parameters", "Stands for"], rows)

    yield "## Enums"
    rows = []
    for enum in definitions.of("EnumInfo"):
        if enum["cppNamespace"].endswith("ascendc"):
            cases = ", ".join(f"`{case['str']}` {case['value']}" for case in enum["enumerants"])
            rows.append([code(enum["className"]), enum["summary"], cases])
    yield table(["Enum", "Meaning", "Cases"], rows)


def passes_page(definitions: Definitions) -> Iterator[str]:
    for record in sorted(definitions.of("PassBase"), key=itemgetter("argument")):
        rows = [
            [code(option["argument"]), code(option["defaultValue"].strip('"')), prose(text)]
            for option in record["options"]
            for text in [" ".join(option["description"].split())]
        ]
        options = table(["Option", "Default", "Meaning"], rows) if rows else ""
        yield from section(record["argument"], record, options)


def pages(definitions: Definitions) -> Iterator[tuple[str, list[str]]]:
    for dialect in definitions.of("Dialect"):
        name = dialect["name"]
        body = ascendc_page(definitions) if name == "ascendc" else dialect_page(definitions, name)
        head = [f"# The `{name}` dialect", textwrap.dedent(dialect["description"] or "").strip()]
        yield name, [*head, "[How to read this page](README.md)", *body]
    yield "transform", ["# Transform ops and types", *dialect_page(definitions, "transform")]
    yield "passes", ["# Passes", "All run on `builtin.module`.", *passes_page(definitions)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tblgen", default="llvm-tblgen")
    parser.add_argument("-I", dest="includes", action="append", default=[])
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    definitions = Definitions([options.tblgen, *(f"-I{path}" for path in options.includes)])
    options.output.mkdir(parents=True, exist_ok=True)
    for name, blocks in list(pages(definitions)):
        text = "\n\n".join(filter(None, [NOTICE, *blocks])) + "\n"
        (options.output / f"{name}.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
