#!/usr/bin/env bash
# Measures false failures and power, in about 10 minutes. Takes [effort [seed [row]]].
source scripts/common.bash

need core tests
build release calibrate
build/release/tests/calibration/calibrate "$@"
