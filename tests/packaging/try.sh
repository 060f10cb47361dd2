#!/usr/bin/env bash
# Builds and runs the user's project in project/, with metamorph brought in one way.
#   try.sh prefix|archive|debian <metamorph's build folder> [options for the project's cmake...]
#   try.sh subdirectory|fetch <metamorph's checkout> [options for the project's cmake...]
set -euo pipefail
way=$1
from=$(realpath "$2")
options=("${@:3}")
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
build=$work/build
prefix="$work/moved prefix"
unset "${!METAMORPH_@}"

fail() {
  echo "$way: $*" >&2
  exit 1
}

# Shows a command's output only if it fails.
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" && fail "failed: $*"; }; }

# says <file> <text>...
says() {
  local text
  for text in "${@:2}"; do
    grep -qF -- "$text" "$1" || { cat "$1" && fail "the text above lacks: $text"; }
  done
}

configure() {
  cmake -S "$here/project" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${options[@]}" "$@"
}

case $way in
  prefix)
    quietly cmake --install "$from" --prefix "$work/first"
    mv "$work/first" "$prefix"
    ;;
  archive)
    quietly cpack --config "$from/CPackConfig.cmake" -G TGZ -B "$work"
    mkdir "$prefix"
    tar -xf "$work"/metamorph-*.tar.gz -C "$prefix" --strip-components=1
    ;;
  debian)
    quietly cpack --config "$from/CPackConfig.cmake" -G DEB -B "$work"
    dpkg-deb --field "$work"/metamorph_*.deb Depends >"$work/depends"
    says "$work/depends" libgtest-dev libstdc++
    quietly apt-get install --simulate "$work"/metamorph_*.deb
    dpkg-deb --extract "$work"/metamorph_*.deb "$work/root"
    prefix=$work/root/usr
    ;;
  subdirectory) options+=("-DCHECKOUT=$from") ;;
  fetch) options+=("-DREPOSITORY=file://$from" "-DCOMMIT=$(git -C "$from" rev-parse HEAD)") ;;
  *) fail "no such way in" ;;
esac

if [[ -d $prefix ]]; then
  options+=("-DCMAKE_PREFIX_PATH=$prefix" -DCMAKE_DISABLE_FIND_PACKAGE_{Boost,nlohmann_json,nanoflann,CLI11}=ON)
  ! grep -rIE -e "$from|$(realpath "$here/../..")/|$work/first" -e 'include <(boost/|nlohmann/|nanoflann)' \
    "$prefix" || fail "the files above lead back to the build, or to a private dependency"
fi

quietly configure -B "$build"
quietly cmake --build "$build"

! grep -E '"command".*user_test\.cc' "$build/compile_commands.json" |
  grep -iE -- ' -(Werror|Wconversion|ffp-contract|D(BOOST|METAMORPH))|nlohmann|metamorph[^ ]*/src ' ||
  fail "one of our own flags has reached the command above"
! find "$build" -name metamorph -type f -o -name 'libmetamorph_*.a' |
  grep -vF libmetamorph_core.a || fail "nobody asked to build the files above"
quietly cmake --install "$build" --prefix "$work/theirs"
[[ ! -e $work/theirs ]] || fail "the user's install step installs our files"

export METAMORPH_REPORT_DIR=$work/report
quietly ctest --test-dir "$build" --show-only
says "$work/log" "Total Tests: 3"
ctest --test-dir "$build" -j3 --output-on-failure >"$work/output" 2>&1 || true
[[ $(grep -cE '(Sine|Gamma)\..* Passed' "$work/output") == 2 ]] ||
  { cat "$work/output" && fail "a true relation failed"; }
if grep -q 'StudentT.*Skipped' "$work/output"; then
  headline="2 tests passed, 1 skipped"
else
  headline="1 of 3 tests failed"
  says "$work/output" user_test.cc variance METAMORPH_SEED= \
    --gtest_filter=StudentT.ForgetsItsOldParameter
fi

if [[ -d $prefix ]]; then
  quietly "$prefix/bin/metamorph" --version
  says "$work/log" "metamorph 0."
  quietly "$prefix/bin/metamorph" --help
  says "$work/log" report mutate
  quietly "$prefix/bin/metamorph" report "$work/report"
  says "$work/report/index.html" "$headline" Gamma.ScalesWithItsScale "<svg"

  # pkg-config alone gives the flags, and rejects another release of GoogleTest.
  ln -s "$prefix" "$work/link" # pkg-config 0.29 splits its own directory at spaces.
  pc_file=$(find "$work/link/" -name metamorph.pc)
  export PKG_CONFIG_PATH=${pc_file%/*}:${PKG_CONFIG_PATH:-}
  compiler=$(sed -n 's/^CMAKE_CXX_COMPILER:[A-Z]*=//p' "$build/CMakeCache.txt")
  pkg-config --cflags --libs metamorph gtest_main |
    quietly xargs "$compiler" -std=c++20 "$here/project/pkg_config_test.cc" -o "$work/pkg_config_test"
  quietly "$work/pkg_config_test"
  says "$work/log" "PASSED  ] 1 test"
  printf '%s\n' 'Name: gtest' 'Description: Another release' 'Version: 99.0' >"$work/gtest.pc"
  ! PKG_CONFIG_PATH=$work:$PKG_CONFIG_PATH pkg-config --exists metamorph ||
    fail "pkg-config accepts another release of GoogleTest"

  # A project on another release of GoogleTest is turned away, and so is a part that is missing.
  mkdir "$work/gtest"
  printf '%s\n' 'add_library(GTest::gtest INTERFACE IMPORTED)' 'set(GTest_VERSION 99.0)' \
    >"$work/gtest/GTestConfig.cmake"
  ! configure -B "$build" -DPARTS=abacus >"$work/log" 2>&1 || fail "found a part that is not there"
  says "$work/log" "component abacus"
  ! configure -B "$build" -DPARTS= -DOWN_GOOGLETEST= "-DGTest_DIR=$work/gtest" >"$work/log" 2>&1 ||
    fail "took another release of GoogleTest"
  says "$work/log" "built with GoogleTest" FetchContent
fi
echo "$way: $headline, as it should be"
