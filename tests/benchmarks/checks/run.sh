#!/usr/bin/env bash
# The library's own time, memory and compile time, on threads and on MPI ranks.
source scripts/common.bash

need core rapidcheck mpi python3
build release checks_benchmark ranks_benchmark >/dev/null
programs=build/release/tests/benchmarks/checks
"$programs/checks_benchmark"
python3 tests/benchmarks/checks/compile_time.py

echo "MPI, with a subject that sleeps for 5 ms"
for ranks in 1 2 4 8 32; do
  GTEST_COLOR=no mpirun --allow-run-as-root --oversubscribe -n "$ranks" "$programs/ranks_benchmark" 2>&1 |
    sed -n "s/.* OK .*(\(.*\))/  $ranks ranks: \1/p"
done
