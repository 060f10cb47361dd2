#!/usr/bin/env bash
# Builds one lesson of the course and runs its tests or exercises: ./run lesson 1 [exercises]
source scripts/common.bash

if [[ ! ${1:-} =~ ^[1-9]$ || ${2:-exercises} != exercises ]]; then
  echo "usage: ./run lesson <1 to 9> [exercises [GoogleTest options...]]" >&2
  exit 1
fi
case $1 in
  4) need core eigen ;;
  5) need core eigen libcsv-dev python3-sklearn ;;
  6) need core eigen learned ;;
  7 | 9) need core mutate ;;
  *) need core ;;
esac

directories=(samples/0"$1"_*)
directory=${directories[0]}
if [[ $# -eq 1 ]]; then
  build demo "$directory/all"
  ctest --test-dir "build/demo/$directory" --output-on-failure --label-exclude toolchain
else
  program=${directory#*_}_exercises
  build demo "$program"
  "build/demo/$directory/$program" "${@:3}"
fi
