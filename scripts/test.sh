#!/usr/bin/env bash
# Builds everything and runs the tests and samples. Arguments go to ctest.
source scripts/common.bash

need_everything
build release
ctest --preset release "$@"

# A larger METAMORPH_DETECT must never fail a correct suite.
if [[ $# -eq 0 ]]; then
  METAMORPH_DETECT=0.5 ctest --test-dir build/release/samples --label-exclude toolchain \
    --no-tests=error --output-on-failure
fi
