"""Measurements, each beside its target. Run one with `python -m benchmarks.NAME`; see docs/performance.md."""
