"""The measurements that scripts/benchmark.py makes, one group in each file."""
