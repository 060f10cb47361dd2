#!/usr/bin/env bash
# The sample sizes, error rates and times of known values, known distributions, baselines, violation
# rates and follow-ups, and every distribution of Boost.Math.
source scripts/common.bash

need core
build release expectations_benchmark boost_distributions_benchmark >/dev/null
build/release/tests/benchmarks/expectations/expectations_benchmark
build/release/tests/benchmarks/expectations/boost_distributions_benchmark
