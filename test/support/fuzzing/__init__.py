"""Seeded random kernels, schedules and faults. `python3 -m fuzzing --help` runs them."""
