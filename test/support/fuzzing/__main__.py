"""Schedules, checks and simulates random kernels, then seeds faults in them."""

import argparse
import sys
from pathlib import Path

from fuzzing.campaign import Campaign

BATCH = 50

parser = argparse.ArgumentParser(prog="python3 -m fuzzing", description=__doc__)
parser.add_argument("--first", type=int, default=0, help="the first seed")
parser.add_argument("--count", type=int, default=100, help="the number of kernels")
parser.add_argument("--mutants", type=int, default=4, help="faults to seed in each kernel")
parser.add_argument("--keep", type=Path, help="a folder for failures and for needless flags")
options = parser.parse_args()

campaign = Campaign(options.mutants)
seeds = range(options.first, options.first + options.count)
failures = 0
for start in range(0, len(seeds), BATCH):
    campaign.run(seeds[start : start + BATCH])
    for seed, message, _ in campaign.failures:
        print(f"seed {seed}: {message}", flush=True)
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
        for label, entries in (("failure", campaign.failures), ("needless", campaign.waste)):
            for seed, message, module in entries:
                comment = "".join(f"// {line}\n" for line in message.splitlines())
                (options.keep / f"{label}-{seed}.mlir").write_text(f"{module}\n{comment}")
    failures += len(campaign.failures)
    campaign.failures.clear()
    campaign.waste.clear()

for name, count in sorted(campaign.counts.items()):
    print(f"{name}: {count}")
print(f"failures: {failures}")
sys.exit(bool(failures))
