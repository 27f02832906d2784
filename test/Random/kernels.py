# RUN: %python %s
"""A slice of the random kernels; docs/checker.md says what is asked of each."""

from fuzzing.campaign import Campaign
from fuzzing.mutants import FLAG_PAIR, HALF, ONE_BARRIER

campaign = Campaign(mutants_per_kernel=3)
campaign.run(range(120))
assert not campaign.failures, [failure[:2] for failure in campaign.failures]
counts = campaign.counts
assert counts["kernels proven and equivalent"] >= 110, counts

# The rest stand in code that never runs, guard in-place launches, or are more than was needed.
for kind, least in ((HALF, 0.95), (FLAG_PAIR, 0.85), (ONE_BARRIER, 0.6)):
    noticed = counts[f"{kind}: error"] + counts[f"{kind}: warning"]
    assert noticed > least * (noticed + counts[f"{kind}: proven right"]), counts
