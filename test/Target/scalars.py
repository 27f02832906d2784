"""Compiled and run, the C++ of scalar code gives what MLIR's own folders give."""

# RUN: %python %s %cxx %t | FileCheck %s
# CHECK: {{[1-9][0-9][0-9][0-9]}} values agree

import itertools
import re
import subprocess
import sys
from pathlib import Path

from batch import emit, opt

INTEGERS = {"i8": [-127, -7, 0, 5], "i32": [-2147483647, -7, 0, 5], "i64": [-7, 2, 1 << 40]}
INTEGERS["index"] = [-7, 0, 5]
# NaN, infinities, the least subnormal, a third and the greatest finite number.
FLOATS = [
    "0x7FC00000",
    "0xFF800000",
    "0x7F800000",
    "0x00000001",
    "0x3EAAAAAB",
    "0x7F7FFFFF",
    "-2.5",
]

cases = []  # (parameter type, arguments, result type, body that defines %r)
for type_, values in INTEGERS.items():
    ops = ["divsi", "remsi", "floordivsi", "maxsi", "minsi", "andi", "xori"]
    # An index has 64 bits in MLIR's folders.
    ops += ["divui", "remui", "ceildivui", "maxui", "minui"] if type_ != "index" else []
    for a, b in itertools.product(values, repeat=2):
        cases += [(type_, [a, b], type_, f"%r = arith.{op} %a, %b : {type_}") for op in ops if b]
        for predicate in ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]:
            cases.append((type_, [a, b], "i1", f"%r = arith.cmpi {predicate}, %a, %b : {type_}"))
    for a in values:
        for op in "shrsi", "shrui" if type_ != "index" else "shli":
            cases.append((type_, [a, 1], type_, f"%r = arith.{op} %a, %b : {type_}"))
for a, b in itertools.product(INTEGERS["i32"], repeat=2):
    cases.append(("i32", [a, b], "i32", "%low, %r = arith.mului_extended %a, %b : i32"))
    for op, result in ("extsi", "i64"), ("extui", "i64"), ("sitofp", "f32"), ("uitofp", "f32"):
        cases.append(("i32", [a, b], result, f"%r = arith.{op} %a : i32 to {result}"))
for a, b in itertools.product(FLOATS, repeat=2):
    for op in ["maximumf", "maxnumf", "minimumf", "minnumf"]:
        cases.append(("f32", [a, b], "f32", f"%r = arith.{op} %a, %b : f32"))
    for predicate in [
        "oeq",
        "olt",
        "ole",
        "ogt",
        "oge",
        "ueq",
        "une",
        "ult",
        "ule",
        "ugt",
        "uge",
        "ord",
        "uno",
    ]:
        cases.append(("f32", [a, b], "i1", f"%r = arith.cmpf {predicate}, %a, %b : f32"))
cases.append(("f32", ["3.0e9", "0.0"], "i32", "%r = arith.fptoui %a : f32 to i32"))
cases.append(("i64", [-(1 << 63), 0], "i64", "%r = arith.ori %a, %b : i64"))


def function(number, type_, arguments, result, body):
    """Returns the result's bits, widened to i64."""
    widen = {
        "i64": "%w = arith.addi %r, %zero : i64",
        "f32": "%bits = arith.bitcast %r : f32 to i32\n%w = arith.extui %bits : i32 to i64",
        "index": "%n = arith.index_cast %r : index to i32\n%w = arith.extui %n : i32 to i64",
    }.get(result, f"%w = arith.extui %r : {result} to i64")
    a, b = (f"arith.constant {value} : {type_}" for value in arguments)
    lines = f"%a = {a}", f"%b = {b}", "%zero = arith.constant 0 : i64", body, widen
    return f"func.func @f{number}() -> i64 {{\n" + "\n".join(lines) + "\nreturn %w : i64\n}\n"


module = "".join(function(number, *case) for number, case in enumerate(cases))
folded = opt(module, "--canonicalize").stdout.decode()
expected = re.findall(r"arith.constant (-?\d+) : i64\n *return", folded)

# Loops whose carried values change places, which the folders do not run.
LOOPS = """
func.func @rotate(%n: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.constant 1 : i32
  %2 = arith.constant 2 : i32
  %r:3 = scf.for %i = %0 to %n step %1
      iter_args(%a = %0, %b = %1, %c = %2) -> (i32, i32, i32) : i32 {
    scf.yield %c, %a, %b : i32, i32, i32
  }
  return %r#2 : i32
}
func.func @fibonacci(%limit: i32) -> i32 {
  %1 = arith.constant 1 : i32
  %r:2 = scf.while (%a = %1, %b = %1) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi slt, %a, %limit : i32
    scf.condition(%more) %b, %a : i32, i32
  } do {
  ^bb0(%b: i32, %a: i32):
    %sum = arith.addi %a, %b : i32
    scf.yield %sum, %a : i32, i32
  }
  return %r#0 : i32
}
func.func @trips(%from: index, %to: index, %big: i32) -> i32 {
  %0 = arith.constant 0 : i32
  %1 = arith.constant 1 : i32
  %step = arith.constant 1 : index
  %signed = scf.for %i = %from to %to step %step iter_args(%n = %0) -> i32 {
    %next = arith.addi %n, %1 : i32
    scf.yield %next : i32
  }
  %unsigned = scf.for unsigned %i = %big to %1 step %1 iter_args(%n = %signed) -> i32 : i32 {
    scf.yield %0 : i32
  }
  return %unsigned : i32
}
"""
calls = [f"f{number}()" for number in range(len(cases))]
loops = {"rotate(1)": 1, "rotate(2)": 0, "fibonacci(20)": 13, "trips(-3, 2, -5)": 5}
calls += loops
expected += map(str, loops.values())

compiler, program = sys.argv[1:]
prints = "".join(f'printf("%lld\\n", (long long){call});\n' for call in calls)
prelude = "#include <stdint.h>\n#include <stdio.h>\n#define __aicore__\n"
Path(program + ".cpp").write_text(f"{prelude}{emit([module + LOOPS])[0]}int main() {{{prints}}}")
subprocess.run([compiler, "-std=c++17", "-w", program + ".cpp", "-o", program], check=True)
actual = subprocess.check_output([program], text=True).split()

for case, ours, right in zip([*cases, *loops], actual, expected, strict=True):
    assert ours == right, f"{case} gives {ours}, not {right}"
print(len(actual), "values agree")
