#!/usr/bin/env bash
# Configures the course without its solutions and without optional packages, and checks which sources
# lesson 1 compiles. Arguments go to cmake.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -r "$root"/{CMakeLists.txt,CMakePresets.json,cmake,include,src,samples} "$work"
rm -rf "$work/samples/solutions"
cd "$work"
# Eigen3 is disabled only if the core packages do not include it.
disabled=(OpenCV rapidcheck MPI)
grep -q eigen "$root/scripts/packages/core.txt" || disabled+=(Eigen3)
disabled=("${disabled[@]/%/=ON}")
cmake --preset demo --log-level=WARNING -DCMAKE_UNITY_BUILD=OFF -DMETAMORPH_INSTALL=OFF \
  -DMETAMORPH_WITH_CLANG=OFF "${disabled[@]/#/-DCMAKE_DISABLE_FIND_PACKAGE_}" "$@"
ninja -C build/demo -t commands samples/01_first_steps/all | grep -oP " -c \S*?/\K(src|samples)/\S+" >sources

grep -q 01_first_steps/exercises_test.cc sources
if grep -E '^(samples/(0[2-9]|[a-z])|src/(cli|integrations))' sources; then
  echo "Lesson 1 must not compile the sources above." >&2
  exit 1
fi
