"""Speed and memory against their targets. Run one as `python -m tests.benchmarks.NAME`."""
