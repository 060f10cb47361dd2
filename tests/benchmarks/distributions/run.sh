#!/usr/bin/env bash
# Searches the samplers of libstdc++, Boost.Random and GSL, then measures each finding directly.
source scripts/common.bash

need core libgsl-dev
build release distributions_benchmark distributions_direct >/dev/null
build/release/tests/benchmarks/distributions/distributions_benchmark
build/release/tests/benchmarks/distributions/distributions_direct
