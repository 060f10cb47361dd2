#!/usr/bin/env bash
# The sample size, power and false failures of an input search, beside those of Cases(100).
source scripts/common.bash

need core
build release search_benchmark >/dev/null
build/release/tests/benchmarks/search/search_benchmark
