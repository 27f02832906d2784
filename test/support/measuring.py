"""What the benchmarks share: the reference cases, and the cost of a whole process."""

import os
import resource
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
CASES = Path(os.environ.get("ASCEND_SHARED", SOURCE.parent / "shared")) / "cases"


@dataclass
class Cost:
    seconds: float
    megabytes: float


def measure(command, repeats=1, limit=None):
    """The least CPU time of the command, user and system, and its peak memory.

    Gives None if it is stopped, after `limit` seconds of CPU.
    """
    costs = []
    for _ in range(repeats):
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if limit:
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (limit, limit))
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if limit and process.returncode == -signal.SIGKILL:
            return None
        assert status == 0, errors.decode()[:2000]
        costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(costs, key=lambda cost: cost.seconds)
