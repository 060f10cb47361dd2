#!/usr/bin/env bash
# Runs the mutation studies of Simpson's rule and of the simulators, and checks their reports.
source scripts/common.bash

need core tests eigen mutate
command -v npm >/dev/null || need npm
studies=(simpson_{random,designed}_mutants murphy_{timing,engine,patient,controller}_{probe,all}
  murphy_{patient,controller}_three)
reports=build/release/mutation
mkdir -p $reports
for study in "${studies[@]}"; do
  echo "Analysing $study; its summary goes to $reports/$study.txt"
  build release "$study" >"$reports/$study.txt" || { tail -n 40 "$reports/$study.txt" && exit 1; }
done

echo -e "\nValidating the reports against Stryker's schema"
npm install --silent --ignore-scripts --prefix build/schema mutation-testing-report-schema@3.9.0
schema=build/schema/node_modules/mutation-testing-report-schema/src/mutation-testing-report-schema.json
for study in "${studies[@]}"; do
  /usr/bin/python3 -m jsonschema --instance "$reports/$study/mutation.json" $schema
done

echo -e "\nHook and Kelly: the share of mutants that change the result by 100% or more, or fail"
cmake -DREPORTS=$reports -P samples/07_simpson/compare_test_sets.cmake
echo -e "\nMurphy et al.: mutants that the relations kill"
python3 -B tests/cli/mutate/studies/murphy.py $reports
