#!/usr/bin/env bash
# The library's share of the plant study, its memory, and its gain from a second thread.
source scripts/common.bash

need core tests eigen learned
build release plants_benchmark
build/release/tests/benchmarks/plants/plants_benchmark
