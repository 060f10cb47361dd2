#!/usr/bin/env bash
# The cost of crash reports and of worker processes, beside a fork for each run.
source scripts/common.bash

need core
build release execution_benchmark >/dev/null
build/release/tests/benchmarks/execution/execution_benchmark
