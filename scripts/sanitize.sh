#!/usr/bin/env bash
# Runs the tests under AddressSanitizer and UBSan, and those of threads under ThreadSanitizer.
source scripts/common.bash

need_everything
# This build is mostly one translation unit, which would leave the other cores idle.
build races threads_test &
races_build_id=$!
build sanitize || { wait && exit 1; }
wait "$races_build_id"
# Tests labelled "toolchain" drive a compiler on projects of their own, which no sanitizer sees.
ctest --preset sanitize --label-exclude toolchain "$@"

# With addresses laid out at random, ThreadSanitizer fails to start on recent kernels.
setarch --addr-no-randomize build/races/tests/execution/threads_test --gtest_brief=1
