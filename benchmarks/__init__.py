"""Measurements of mien beside its peers. docs/benchmarks.md has the figures."""
