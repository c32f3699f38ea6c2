# shellcheck shell=bash disable=SC2034  # The scripts beside this file source it, and use its variables.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

build_packages=(g++ cmake ninja-build pkgconf libfmt-dev libcli11-dev nlohmann-json3-dev libstb-dev libopencv-dev
  libavformat-dev libavcodec-dev libavutil-dev libswscale-dev libswresample-dev libimgui-dev libglfw3-dev libepoxy-dev
  libcairo2-dev libfontconfig-dev libgl1 libgl1-mesa-dri fonts-inter libgtest-dev libgmock-dev)
test_packages=(ffmpeg xvfb xauth xdotool)

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

# Installs those of the named Debian packages that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    [[ -e $build/CMakeCache.txt ]] || say "there is no apt-get here, so see to the equivalents of: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || { say "as root, run: apt-get install ${missing[*]}"; exit 1; }
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  "${as_root[@]}" apt-get update -q >&2 || say "some package lists are stale; trying all the same"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -q -y --no-install-recommends "${missing[@]}" >&2
}

# configure FOLDER [CMAKE_OPTION...]. A folder that exists keeps its generator and its other options.
configure() { CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$@" >&2; }

# run_tests FOLDER [CTEST_OPTION...]
run_tests() { ctest --output-on-failure --no-tests=error --timeout 300 --parallel "$(nproc)" --test-dir "$@"; }
