# RUN: %python %s
"""The stubs name exactly what the native module has, and the package exports what it says."""

import ast
import importlib
from pathlib import Path

import ascend_transform as at
from ascend_transform import _native


def declared(body):
    for node in body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            yield node.name, node
        elif isinstance(node, ast.AnnAssign):
            yield node.target.id, node


def plain(names):
    return {name for name in names if not name.startswith("__")}


stubs = dict(declared(ast.parse(Path(at.__file__).with_name("_native.pyi").read_text()).body))
assert plain(stubs) == plain(vars(_native)), plain(stubs) ^ plain(vars(_native))
for name, node in stubs.items():
    # An Access has its fields on the instance.
    if isinstance(node, ast.ClassDef) and name != "Access":
        actual = set(vars(getattr(_native, name)))
        if "__members__" in actual:
            actual -= {"name", "value"}
        members = set(dict(declared(node.body)))
        assert members <= actual and plain(actual) <= members, (name, members ^ actual)

for module, names in at._EXPORTS.items():
    exported = importlib.import_module(f"ascend_transform.{module}").__all__
    assert sorted(exported) == sorted(names.split()), module
