#!/usr/bin/env bash
# Runs clang-format and clang-tidy 19 on all code, or on the files and folders given.
source scripts/common.bash

need_everything
need clang-format-19 clang-tidy-19 shellcheck flake8 mypy
# Nearly all of clang-tidy's time goes on headers, so a full run takes each target as one file.
preset=release
files=("${@/#/$PWD/}")
if [[ $# -eq 0 ]]; then
  preset=unity
  set -- include src samples tests
  shellcheck tests/packaging/embedding_test.sh
  shellcheck -x scripts/{figures,lesson}.sh tests/course/*.sh tests/benchmarks/{discovery,distributions,execution,expectations,search}/run.sh
  flake8 --max-line-length 100 samples/figures samples/08_gillespie tests/benchmarks/discovery
  mypy --strict --ignore-missing-imports --cache-dir build/mypy samples/figures samples/08_gillespie tests/benchmarks/discovery
fi
find "$@" \( -name '*.h' -o -name '*.cc' \) -print0 | xargs -0r clang-format-19 --dry-run --Werror

cmake --preset "$preset" --log-level=WARNING >/dev/null
# Huge pages for its heap save clang-tidy about a tenth of its CPU time.
GLIBC_TUNABLES=glibc.malloc.hugetlb=1 run-clang-tidy-19 -quiet -j "$CMAKE_BUILD_PARALLEL_LEVEL" -p "build/$preset" \
  -extra-arg=-Wno-sign-conversion -extra-arg=-Wno-deprecated-declarations "${files[@]}"
