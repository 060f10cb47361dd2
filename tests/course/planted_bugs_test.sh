#!/usr/bin/env bash
# Fixes every planted bug in a copy of the course, and checks that all of its tests then pass.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -r "$root"/{CMakeLists.txt,CMakePresets.json,cmake,include,src,samples} "$work"
cd "$work"
patch -p1 <samples/solutions/planted_bugs.patch
cmake --preset demo --log-level=WARNING -DMETAMORPH_INSTALL=OFF
cmake --build --preset demo --target samples/all
ctest --test-dir build/demo --output-on-failure --no-tests=error --label-exclude toolchain
for program in build/demo/samples/*/*_exercises; do "$program" --gtest_brief=1; done
