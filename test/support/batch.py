"""Runs ascend-opt once on many inputs."""

import subprocess

SPLIT = "\n// -----\n"


def opt(text, *flags, check=True):
    """ascend-opt's result for one input, which may be bytecode."""
    data = text if isinstance(text, bytes) else text.encode()
    command = ["ascend-opt", "--mlir-disable-threading", *flags]
    result = subprocess.run(command, input=data, capture_output=True, check=False)
    assert not check or result.returncode == 0, result.stderr.decode(errors="replace")[-4000:]
    return result


def reprint(modules, *flags):
    """Each of the modules as ascend-opt prints it."""
    output = opt(SPLIT.join(modules), "--split-input-file", *flags).stdout.decode()
    printed = [part.strip() for part in output.split(SPLIT)]
    assert len(printed) == len(modules)
    return printed


def emit(modules):
    """The Ascend C of each of the modules."""
    end = f'{SPLIT}emitc.verbatim "//END"{SPLIT}'
    flags = ["--split-input-file", "--ascend-emit", "-o", "/dev/null"]
    files = opt(end.join(modules), *flags).stdout.decode().split("//END\n\n")
    assert len(files) == len(modules)
    return files


def through_bytecode(modules):
    """The modules, which must use no aliases, as text before and after a trip through bytecode."""
    text = "\n".join(modules)
    bytecode = opt(text, "--emit-bytecode").stdout
    assert bytecode.startswith(b"ML\xefR")
    return opt(text).stdout, opt(bytecode).stdout


def schedule(modules):
    """Each of the modules after ascend-auto-schedule, or the empty string if it is refused."""
    flags = ["--split-input-file", "--ascend-auto-schedule", "--mlir-print-debuginfo"]
    result = opt(SPLIT.join(modules), *flags, check=False)
    assert result.returncode in (0, 1), result.stderr.decode(errors="replace")[-4000:]
    return [part.strip() for part in result.stdout.decode().split(SPLIT.strip())]
