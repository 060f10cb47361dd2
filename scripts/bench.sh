#!/usr/bin/env bash
# Measures speed beside a peer: all the benchmarks under tests/benchmarks, or those named.
source scripts/common.bash

if [[ $# -eq 0 ]]; then
  all=(tests/benchmarks/*/run.sh)
  all=("${all[@]%/run.sh}")
  set -- "${all[@]##*/}"
fi
for name in "$@"; do
  if [[ ! -f tests/benchmarks/$name/run.sh ]]; then
    echo "There is no benchmark \"$name\". The folders under tests/benchmarks name them." >&2
    exit 2
  fi
  printf '\n=== %s\n' "$name"
  bash "tests/benchmarks/$name/run.sh"
done
