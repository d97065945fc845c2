"""Random work and faults against the real daemon. docs/benchmarks.md has the method."""
