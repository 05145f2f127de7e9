"""Timings beside R and Python peers. See docs/performance.md."""
