"""Measure everything in docs/performance.md. Run it on Linux, with the machine otherwise idle.

uv run --with smolagents --with pydantic-ai-slim scripts/benchmark.py [GROUP ...]
"""

import json
import sys
from importlib import import_module

GROUPS = ("peers", "stepping", "course")

if __name__ == "__main__":
    chosen = sys.argv[1:] or GROUPS
    if unknown := set(chosen) - set(GROUPS):
        sys.exit(f"There is no group {min(unknown)}. Choose from: {', '.join(GROUPS)}.")
    for group in chosen:
        results = import_module(f"benchmarks.{group}").measure()
        print(group, json.dumps(results, indent=2), flush=True)
