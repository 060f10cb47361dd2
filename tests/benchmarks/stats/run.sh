#!/usr/bin/env bash
# The textbook tests, beside SciPy and Boost.Math.
source scripts/common.bash

need core tests python3-scipy
build release stats_benchmark
/usr/bin/python3 tests/benchmarks/stats/compare.py \
  build/release/tests/benchmarks/stats/stats_benchmark
