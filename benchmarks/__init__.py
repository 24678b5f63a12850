"""Measurements, each beside its target. Run one with `python -m benchmarks.NAME`; see docs/performance.md."""

import os

# Nothing is timed on the unoptimised code that games otherwise start on, here or in a worker.
os.environ.setdefault("PLAYTABLE_OPTIMISE", "1")
