#!/usr/bin/env bash
# The two health-care simulators, beside the same models in SimPy and SciPy.
source scripts/common.bash

need core tests eigen python3-scipy python3-simpy3
build release simulators_benchmark
/usr/bin/python3 tests/benchmarks/simulators/compare.py \
  build/release/tests/benchmarks/simulators/simulators_benchmark
