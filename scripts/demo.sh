#!/usr/bin/env bash
# Shows true relations passing and a real bug being caught, and writes a report of both.
source scripts/common.bash

need core
echo "Building the library and three lessons. The first time takes a few minutes."
build demo first_steps_test samplers_live_bug emergency_department_test metamorph_program

export METAMORPH_REPORT_DIR=$PWD/build/demo/report METAMORPH_RUN_ID=demo-$EPOCHREALTIME
samples=build/demo/samples
printf '\n=== First steps: relations that hold\n'
"$samples/01_first_steps/first_steps_test"
printf '\n=== A simulated emergency department\n'
"$samples/03_emergency_department/emergency_department_test" --gtest_brief=1

printf '\n=== A real bug in std::student_t_distribution. This test is meant to fail.\n'
if "$samples/02_samplers/samplers_live_bug" --gtest_brief=1; then
  echo "Your standard library does not have this bug. samples/02_samplers holds a copy that does."
fi

echo
build/demo/bin/metamorph report "$METAMORPH_REPORT_DIR"
