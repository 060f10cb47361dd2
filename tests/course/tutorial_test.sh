#!/usr/bin/env bash
# Follows docs/tutorial.md in an empty directory, using nothing but the page's code blocks.
#   tutorial_test.sh                    compiles metamorph from this checkout, as a reader does
#   tutorial_test.sh <build directory>  uses the library that is already built there
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset "${!METAMORPH_@}"

if [[ $# -eq 0 ]]; then
  ln -s "$root" "$work/metamorph"
else
  cmake --install "$1" --prefix "$work/metamorph" >/dev/null
  # shellcheck disable=SC2016 # CMake expands the variable.
  echo 'find_package(metamorph REQUIRED GLOBAL PATHS ${CMAKE_CURRENT_LIST_DIR} NO_DEFAULT_PATH)' \
    >"$work/metamorph/CMakeLists.txt"
fi
cd "$work"

fail() {
  echo "tutorial.md: $*" >&2
  exit 1
}

# A command may fail only if a text block with its output comes next.
exit_status=0
apply_block() {
  local language=$1 instruction=$2 block=$3 content
  # shellcheck disable=SC2016 # These are Markdown's backticks.
  local pattern='(Create|Append to|Change) `([^`]+)`:$'
  if [[ $language == text ]]; then
    [[ $exit_status -ne 0 ]] || fail "a failure is shown, but the command succeeded"
    grep -qF -- "${block%%$'\n'*}" output || fail "the command did not print: ${block%%$'\n'*}"
    exit_status=0
  elif [[ $exit_status -ne 0 ]]; then
    fail "the command above failed"
  elif [[ $language == sh ]]; then
    bash -e -c "$block" >output 2>&1 || exit_status=$?
    cat output
  elif [[ ! $instruction =~ $pattern ]]; then
    fail "no file is named for the block after: $instruction"
  elif [[ $language == diff ]]; then
    content=$(<"${BASH_REMATCH[2]}")
    echo "${content/"$(sed -n 's/^-//p' <<<"$block")"/"$(sed -n 's/^+//p' <<<"$block")"}" >"${BASH_REMATCH[2]}"
  else
    echo "$block" >>"${BASH_REMATCH[2]}"
  fi
}

language='' instruction='' block=''
while IFS= read -r -u 3 line; do
  if [[ -n $language && $line == '```' ]]; then
    apply_block "$language" "$instruction" "$block"
    language='' instruction='' block=''
  elif [[ -n $language ]]; then
    block+=$line$'\n'
  elif [[ $line == '```'* ]]; then
    language=${line#'```'}
  elif [[ -n $line ]]; then
    instruction=$line
  fi
done 3<"$root/docs/tutorial.md"

[[ $exit_status -eq 0 ]] || fail "the last command failed"
grep -qF "[  PASSED  ] $(grep -c '^TEST(' "$root/docs/tutorial.md") tests" output || fail "not every test ran"
