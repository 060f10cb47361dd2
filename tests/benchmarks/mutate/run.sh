#!/usr/bin/env bash
# Mutation analysis of others' code, beside recompiling for each mutant.
source scripts/common.bash

need core tests mutate
build release
work=$PWD/build/mutate-benchmark
rm -rf "$work"
cmake --install build/release --prefix "$work/prefix" >/dev/null
python3 -B tests/benchmarks/mutate/compare.py "$work" "$@"
