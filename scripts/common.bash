# Shared by the commands of ./run, which start in the project's root.
set -euo pipefail

export CMAKE_BUILD_PARALLEL_LEVEL="${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
export CTEST_PARALLEL_LEVEL="${CTEST_PARALLEL_LEVEL:-$(nproc)}"

# need <group or package>...: installs the Debian packages that are missing.
# A group is a file under scripts/packages/, one package a line.
need() {
  local name package wanted=() missing=() sudo=()
  for name in "$@"; do
    if [[ -f scripts/packages/$name.txt ]]; then
      mapfile -t -O "${#wanted[@]}" wanted <"scripts/packages/$name.txt"
    else
      wanted+=("$name")
    fi
  done
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so install the equivalents of: ${wanted[*]}" >&2
    return
  fi
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0
  [[ $EUID -eq 0 ]] || sudo=(sudo)
  echo "Installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs what the library, its optional parts, the samples and the tests need.
need_everything() {
  local groups=(scripts/packages/*.txt)
  groups=("${groups[@]##*/}")
  need "${groups[@]%.txt}"
}

# build <preset> [targets...]
build() {
  cmake --preset "$1" --log-level=WARNING >/dev/null
  if [[ $# -gt 1 ]]; then
    cmake --build --preset "$1" --target "${@:2}"
  else
    cmake --build --preset "$1"
  fi
}
