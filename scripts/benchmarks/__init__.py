"""Benchmarks of the gridmatch binary. docs/performance.md has the figures and the method."""
