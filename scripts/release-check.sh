#!/usr/bin/env bash
# Tries what CI leaves out: packages, embedding, course, browser, workflow, clang, libcxx and conda, or those named.
source scripts/common.bash

try() { bash tests/packaging/try.sh "$@" -G Ninja; }

# suite <name> <cmake options...>: builds and tests everything in a folder of its own.
suite() {
  local folder=build/release-check/$1
  cmake --preset release -B "$folder" --log-level=WARNING "${@:2}" >/dev/null
  cmake --build "$folder" -- -k 0
  ctest --test-dir "$folder" --output-on-failure --no-tests=error
}

check_packages() {
  need_everything
  need dpkg-dev file googletest
  build release metamorph_{program,metamorph,opencv,mpi}
  try archive build/release -DOWN_GOOGLETEST=/usr/src/googletest
  try debian build/release "-DPARTS=eigen;opencv;rapidcheck;mpi"
}

check_embedding() {
  need core git googletest
  try subdirectory . -DCMAKE_DISABLE_FIND_PACKAGE_{CLI11,OpenCV,rapidcheck,MPI}=ON
  try fetch . -DOWN_GOOGLETEST=/usr/src/googletest -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON
}

check_course() {
  need core eigen learned patch
  bash tests/course/tutorial_test.sh
  bash tests/course/planted_bugs_test.sh
}

check_browser() {
  need_everything
  need chromium chromium-driver python3-selenium fonts-dejavu-core
  build release metamorph_program recorded_suite
  /usr/bin/python3 tests/cli/report/browser_test.py build/release
}

# Lints the GitHub Actions workflow of docs/ci.md.
check_workflow() {
  if ! command -v micromamba >/dev/null; then
    echo "The workflow check needs micromamba on the PATH." >&2
    exit 1
  fi
  local environment=$PWD/build/release-check/actionlint-env
  [[ -d $environment ]] ||
    micromamba create --yes --quiet --prefix "$environment" --channel conda-forge actionlint
  awk '/^```/ { in_yaml = /yaml/; next } in_yaml' docs/ci.md | "$environment/bin/actionlint" -
}

check_clang() {
  need_everything
  need clang-19 libomp-19-dev
  suite clang -DCMAKE_CXX_COMPILER=clang++-19
}

# The system's GoogleTest was built with libstdc++, so the project compiles its own.
check_libcxx() {
  need core googletest clang-19 libc++-19-dev libc++abi-19-dev
  try subdirectory . -DOWN_GOOGLETEST=/usr/src/googletest -DCMAKE_CXX_COMPILER=clang++-19 \
    -DCMAKE_CXX_FLAGS=-stdlib=libc++
}

check_conda() (
  if ! command -v micromamba >/dev/null; then
    echo "The conda check needs micromamba on the PATH." >&2
    exit 1
  fi
  local environment=$PWD/build/release-check/conda-env
  [[ -d $environment ]] || micromamba create --yes --quiet --prefix "$environment" -f environment.yml
  set +u # The compilers' activation scripts read variables that are not set.
  eval "$(micromamba shell activate --shell bash --prefix "$environment")"
  # Debian's libraries must not be mixed in.
  suite conda "-DCMAKE_IGNORE_PREFIX_PATH=/;/usr;/usr/local" "-DMETAMORPH_CLANG_ROOT=$environment"
  # CMake omits an optional component whose dependency it does not find, so each is built by name.
  cmake --build build/release-check/conda --target mutate_test metamorph_{opencv,mpi} rapidcheck_test
)

all=(packages embedding course browser workflow clang libcxx conda)
[[ $# -gt 0 ]] || set -- "${all[@]}"
for part in "$@"; do
  if ! declare -F "check_$part" >/dev/null; then
    echo "usage: ./run release-check [part...], where the parts are: ${all[*]}" >&2
    exit 1
  fi
done
for part in "$@"; do
  echo "== $part"
  "check_$part"
done
