# RUN: %python %s
"""A slice of the random kernels; docs/checker.md says what is asked of each."""

from fuzzing.campaign import Campaign
from fuzzing.mutants import FLAG_PAIR, HALF, ONE_BARRIER

campaign = Campaign(mutants_per_kernel=3)
campaign.run(range(120))
assert not campaign.failures, [failure[:2] for failure in campaign.failures]
counts = campaign.counts
assert counts["kernels proven and equivalent"] >= 110, counts

# The rest are needless: without them the kernel is still proven, and the simulator agrees.
for kind, least in ((HALF, 1), (FLAG_PAIR, 0.95), (ONE_BARRIER, 0.8)):
    noticed = counts[f"{kind}: error"] + counts[f"{kind}: warning"]
    assert noticed >= least * (noticed + counts[f"{kind}: proven right"]) > 0, counts
