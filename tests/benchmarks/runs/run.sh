#!/usr/bin/env bash
# The runs of a statistical check, beside a fixed-size t-test and a staged test, and its power
# on vectors, beside the energy test of R.
source scripts/common.bash

need core tests r-cran-energy
build release runs_benchmark vectors_benchmark
build/release/tests/benchmarks/runs/runs_benchmark
build/release/tests/benchmarks/runs/vectors_benchmark
Rscript tests/benchmarks/runs/energy.R
