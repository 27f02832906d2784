"""An output goes where its name leads, and a failed run leaves what was there."""

# RUN: rm -rf %t && mkdir %t && cd %t && %python %s

import os
import subprocess
from pathlib import Path

KERNEL = "func.func @empty() attributes {ascendc.aicore, ascendc.global} { return }"
UNFINISHED = KERNEL.replace("{ascendc", '{ascend.stage = "planned", ascendc')


def emit(path):
    return [f"--ascend-emit=output={path}", "-o", "/dev/null"]


def reprint(path):
    return ["--ascend-emit=output=/dev/null", "-o", path]


def run(flags, kernel=KERNEL, stdout=subprocess.PIPE, prefix=()):
    command = [*prefix, "ascend-opt", *flags]
    return subprocess.run(
        command, input=kernel, stdout=stdout, stderr=subprocess.PIPE, text=True, check=False
    )


for write in (emit, reprint):
    os.mkdir(write.__name__)
    os.chdir(write.__name__)
    expected = run(write("-")).stdout
    assert "empty(" in expected

    old, link = Path("old"), Path("link")
    old.write_text("as it was")
    old.chmod(0o640)
    link.symlink_to(old)
    for path in (old, link):
        assert run(write(path), UNFINISHED).returncode == 1
        assert path.read_text() == "as it was"
    assert run(write("new"), UNFINISHED).returncode == 1
    assert sorted(os.listdir()) == ["link", "old"]

    assert run(write(link)).returncode == 0
    assert link.is_symlink() and old.read_text() == expected
    assert old.stat().st_mode & 0o777 == 0o640

    old.unlink()
    assert run(write(link)).returncode == 0
    assert link.is_symlink() and old.read_text() == expected

    # Like /dev/stdout, which a faulty run as root would remove.
    standard = Path("stdout")
    standard.symlink_to("/proc/self/fd/1")
    assert run(write(standard)).stdout == expected
    with old.open("a") as log:
        assert run(write(standard), stdout=log).returncode == 0
    assert old.read_text() == 2 * expected
    assert run(write(standard), UNFINISHED).returncode == 1 and standard.is_symlink()

    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert run(write("pipe")).returncode == 0
    assert os.read(reader, 4096).decode() == expected

    # As on a full disk.
    full = run(write(old), prefix=["env", "--ignore-signal=XFSZ", "prlimit", "--fsize=16"])
    assert full.returncode != 0 and old.read_text() == 2 * expected

    for path, cause in (("missing/file", "No such file"), (".", "Is a directory")):
        refused = run(write(path))
        assert refused.returncode == 1 and f"'{path}': {cause}" in refused.stderr, refused.stderr
    os.chdir("..")

# The input may be the output.
source = Path("kernel.mlir")
source.write_text(UNFINISHED)
assert run([source, *reprint(source)]).returncode == 1 and source.read_text() == UNFINISHED
