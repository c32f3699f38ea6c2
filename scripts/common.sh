# shellcheck shell=bash disable=SC2034  # The scripts beside this file source it, and use its variables.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

build_packages=(g++ cmake ninja-build pkgconf libfmt-dev libcli11-dev nlohmann-json3-dev libstb-dev libopencv-dev
  libavformat-dev libavcodec-dev libavutil-dev libswscale-dev libswresample-dev libimgui-dev libglfw3-dev libepoxy-dev
  libcairo2-dev libx11-dev libfontconfig-dev libgl1 libgl1-mesa-dri fonts-inter libgtest-dev libgmock-dev
  libicu-dev libxml2-dev libdnnl-dev libcurl4-openssl-dev libpng-dev libtiff-dev liblo-dev python3-pip)
python_packages=(python3-dev python3-venv)
test_packages=(ffmpeg xvfb xauth xdotool locales bsdutils "${python_packages[@]}")
# clang-tidy 22 passes over system headers, and so takes under half the time of earlier ones.
lint_packages=(clang-format-19 clang-tidy-22 shellcheck git "${python_packages[@]}")
sanitizer_packages=(clang-19 libclang-rt-19-dev llvm-19)
bundle_packages=(patchelf zstd ca-certificates git)
packaging_packages=(dpkg-dev file desktop-file-utils man-db "${bundle_packages[@]}")

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

is_debian() { grep -qsx ID=debian /etc/os-release; }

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

# cached FOLDER NAME prints a variable of a build folder's CMake cache.
cached() { sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt"; }

# Compiles a target's files together, which makes a first build three times as quick, and later ones slower.
unity=(-DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)

# Prepares the usual build folder, unless it has been.
configure_once() { [[ -e $build/build.ninja || -e $build/Makefile ]] || configure "$build" "${unity[@]}"; }

# Makes build/venv, with the pinned tools of the Python package. The linter may ask for it while the tests do.
python=$build/venv/bin/python
make_venv() (
  local pins=$root/tests/python/requirements.txt
  mkdir -p "$build"
  exec 9>"$build/venv.lock"
  flock 9
  cmp -s "$pins" "$build/venv/requirements.txt" && "$python" -c '' && return
  say "installing Python's tools in $build/venv"
  python3 -m venv --clear "$build/venv"
  "$python" -m pip install --quiet --no-compile --disable-pip-version-check --requirement "$pins" >&2
  cp "$pins" "$build/venv/requirements.txt"
)

# compile FOLDER [TARGET...]
compile() {
  local command=(cmake --build "$1" --parallel "$(nproc)" ${2:+--target} "${@:2}")
  LC_ALL=C "${command[@]}" 2>&1 | tee "$1/compile.log" >&2 && return
  grep -q '^CMAKE_UNITY_BUILD:.*=ON' "$1/CMakeCache.txt" || return
  grep -qE 'error: .*(redefinition|redeclar|conflict|ambiguous)' "$1/compile.log" || return
  say "two files of a target use the same private name; compiling them singly, which is slower"
  configure "$1" -DCMAKE_UNITY_BUILD=OFF
  "${command[@]}" >&2
}

# configure_sanitized FOLDER SANITIZERS [COMPILER_FLAGS]
# Clang instruments three times as fast as GCC. With its older ABI, it names templates as the system's libfmt does.
configure_sanitized() {
  install_packages "${build_packages[@]}" "${test_packages[@]}" "${sanitizer_packages[@]}"
  configure "$1" "${unity[@]}" -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS="-g1 -w -fclang-abi-compat=17 ${3:-}" -DSACCADE_CUDA=OFF -DSACCADE_GUI=OFF -DSACCADE_SANITIZE="$2"
}

# Downloads the usual models, unless the fovea's is there. Everything else works without them, so a failure is only told.
fetch_model() {
  [[ -e ${XDG_CACHE_HOME:-$HOME/.cache}/saccade/sam2.1-hiera-tiny/model.safetensors ]] ||
    "$build/saccade" model fetch || say "going on without the fovea's model"
}

# run_tests FOLDER [CTEST_OPTION...]
run_tests() {
  PATH=$build/venv/bin:$PATH ctest --output-on-failure --no-tests=error --timeout 300 --parallel "$(nproc)" --test-dir "$@"
}
