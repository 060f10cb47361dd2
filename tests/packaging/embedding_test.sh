#!/usr/bin/env bash
# Configures projects that embed metamorph, and inspects their build commands without running them.
#   embedding_test.sh <CMake options...>
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
work_directory=$(mktemp -d)
trap 'rm -rf "$work_directory"' EXIT
commands=$work_directory/commands

fail() {
  echo "$*" >&2
  exit 1
}

# Writes the commands of the default build to $commands.
list_commands() {
  cmake -S "$root/tests/packaging/project" -B "$work_directory/$1" -G Ninja "-DCHECKOUT=$root" \
    --log-level=WARNING "${@:2}"
  ninja -C "$work_directory/$1" -t commands >"$commands"
}

list_commands default "$@"
grep -qF -- "-c $root/src/gtest/" "$commands" || fail "the linked library is not built"
if grep -F -e "-c $root/"{src/cli,src/integrations,samples}/ "$commands"; then
  fail "the commands above build targets that the project does not link"
fi

# The project defines a target for each dependency, so no package may be required.
boost_libraries=$(grep -rhoP '#include <boost/\K\w+' "$root/src" | sort -u | sed 's/^/Boost::/')
for boost_targets in Boost::headers "$boost_libraries"; do
  read -rd '' -a targets <<<"nlohmann_json::nlohmann_json Eigen3::Eigen nanoflann::nanoflann
                             $boost_targets" || true
  list_commands own_targets "$@" "-DOWN_TARGETS=$(IFS=';' && echo "${targets[*]}")" \
    -DCMAKE_CXX_FLAGS=-fno-exceptions --no-warn-unused-cli \
    -DCMAKE_DISABLE_FIND_PACKAGE_{Boost,nlohmann_json,Eigen3,nanoflann,CLI11,OpenCV,rapidcheck,MPI}=ON
  core_command=$(grep -m1 -F -- "-c $root/src/stats/" "$commands")
  for target in nlohmann_json::nlohmann_json $boost_targets; do
    [[ $core_command == *"-DHAS_${target//::/_} "* ]] ||
      fail "cmake/Dependencies.cmake ignores the project's own $target"
  done
  [[ $core_command == *-fno-exceptions*-fexceptions* ]] ||
    fail "the library inherits the project's -fno-exceptions"
done

while read -r package; do
  grep -qwF -- "$package" "$root/docs/install.md" || fail "docs/install.md does not list $package"
done <"$root/scripts/packages/core.txt"
