#!/usr/bin/env bash
# What a discovery finds, how long it takes, and whether its tests flake or detect mutants.
source scripts/common.bash

need core tests eigen mutate libquantlib0-dev
directory=build/release/tests/benchmarks/discovery
for suite in functions known simulators options; do
  build release "${suite}_discovery" >/dev/null
  "$directory/${suite}_discovery" "$directory/$suite.inc"
  build release "${suite}_emitted" >/dev/null
  failure_count=0
  for seed in $(seq 100); do
    METAMORPH_SEED=$seed "$directory/${suite}_emitted" --gtest_brief=1 >"$directory/log" 2>&1 ||
      { cat "$directory/log" && failure_count=$((failure_count + 1)); }
  done
  echo -e "\nThe emitted tests of $suite failed for $failure_count of 100 seeds."
done

for analysis in discovered_{Abs,Asinh,Atan,Cos,Log1p,Log10,Sin,Tan}_mutants \
  murphy_{timing,engine,patient}_{probe,discovered}; do
  build release "$analysis" >/dev/null
done
PYTHONPATH=tests/cli/mutate/studies python3 -B tests/benchmarks/discovery/score_mutants.py build/release/mutation
