# shellcheck shell=bash disable=SC2034  # The scripts that source it use its variables.
# What scripts/bundle and scripts/wheel share. Both take FOLDER [BUILD], and carry this system's libraries.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"
shopt -s inherit_errexit
export LC_ALL=C
fail() { say "$@"; exit 1; }

[[ $# == [12] && $1 != -* ]] || fail "usage: scripts/${0##*/} FOLDER [BUILD]"
is_debian || fail "this needs Debian, whose packages tell each library's licence and source"
built=$(realpath -m "${2:-$build/bundle}")
(($# == 1)) || [[ -e $built/CMakeCache.txt ]] || fail "$built is not a build folder"
mkdir -p "$1"
install_packages "${build_packages[@]}" "${bundle_packages[@]}"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
umask 022
system=/usr/lib/$(gcc -print-multiarch)
fonts=(/usr/share/fonts/*/inter/Inter-{Medium,SemiBold}.?tf)
# Not the system's list, which may hold authorities that only this machine should trust.
authorities=(/usr/share/ca-certificates/mozilla/*.crt)

# build_for_all_gpus TARGET [CMAKE_OPTION...]
build_for_all_gpus() {
  configure "$built" "${unity[@]}" -DSACCADE_TESTS=OFF "${@:2}"
  compile "$built" "$1"
}

# Sets `carried` to the libraries that these files need. Every system has the C and C++ runtimes, and its graphics
# driver may need newer ones than ours. The plain BLAS is a fifth of the size of its alternatives.
find_libraries() {
  local listing
  listing=$(LD_LIBRARY_PATH=$system/blas:$system/lapack ldd "$@")
  [[ $listing != *'not found'* ]] || fail "a library is missing:$(grep -m1 'not found' <<<"$listing")"
  mapfile -t carried < <(
    awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|resolv|stdc..|gcc_s)\.so/ { print $3 }' <<<"$listing" | sort -u
  )
}

# Puts the font and the certificates in the plugins' folder, where the code looks for them.
add_data() {
  install -D -m 644 -t "$1/fonts" "${fonts[@]}"
  cp "$root/assets/fonts.conf" "$1"
  awk 1 "${authorities[@]}" >"$1/authorities.pem"
}

# Prints the Debian package of each file. Some packages list theirs without the /usr.
packages_of() {
  local -A owners
  local file package paths
  mapfile -t paths < <(realpath "$@")
  while read -r package file; do
    owners[${file#/usr}]=${package%%[:,]*}
  done < <(dpkg-query --search "${paths[@]}" "${paths[@]#/usr}" 2>/dev/null)
  for file in "${paths[@]}"; do
    echo "${owners[${file#/usr}]:?$file is of no package, so its licence is unknown}"
  done
}

# copy_licence TO FILE... takes the first of the files that exists.
copy_licence() {
  local file
  for file in "${@:2}"; do
    if [[ -f $file ]]; then install -D -m 644 "$file" "$1.txt"; return; fi
  done
  fail "cannot find the licence of ${1##*/} at ${*:2}"
}

# newest NAME prints the newest version of one of the system's libraries that anything in the scratch folder asks for.
newest() {
  find "$scratch" -type f \( -name '*.so*' -o -name saccade \) -exec objdump -p {} + | grep -oP " $1_\K[0-9.]+$" |
    sort -V | tail -1
}

# add_licences FOLDER [PACKAGE...] writes NOTICE.txt and the folder licences, for all that is carried and for the
# Debian packages that are compiled in. It sets `glibc` to the version that is needed, and `cuda_runtime`.
add_licences() {
  local to=$1/licences listing packages package folder cutlass commit
  listing=$(packages_of "${carried[@]}" "${fonts[0]}" "${authorities[0]}")
  mapfile -t packages < <(printf '%s\n' "$listing" libcli11-dev nlohmann-json3-dev libstb-dev "${@:2}" | sort -u)
  for package in "${packages[@]}"; do copy_licence "$to/packages/$package" "/usr/share/doc/$package/copyright"; done
  cp -rL /usr/share/common-licenses "$to"
  copy_licence "$to/saccade" "$root/LICENSE"
  {
    printf 'package\tsource\n'
    # shellcheck disable=SC2016  # These are dpkg's variables.
    dpkg-query --show --showformat \
      '${Package}\thttps://snapshot.debian.org/package/${source:Package}/${source:Version}/\n' \
      "${packages[@]}"
  } >"$to/sources.tsv"

  cuda_runtime=$(cached "$built" CUDA_cudart_static_LIBRARY)
  if [[ $cuda_runtime ]]; then
    # Each is where NVIDIA's installer, its Debian packages or its Python packages put it.
    folder=$(realpath "${cuda_runtime%/*}")
    copy_licence "$to/cuda-runtime" \
      "$folder"/{../../../EULA.txt,../dist-info/nvidia_cuda_runtime-*/licenses/License.txt} \
      "/usr/share/doc/$(packages_of "$cuda_runtime" 2>/dev/null)/copyright"
    cutlass=$(cached "$built" SACCADE_CUTLASS_INCLUDE_DIR)
    copy_licence "$to/cutlass" "$cutlass"/{../LICENSE.txt,../../../nvidia_cutlass-*/licenses/LICENSE.txt}
  else
    say "this build has no CUDA, so the ${0##*/} will not use a GPU"
  fi

  glibc=$(newest GLIBC)
  commit=$(git -C "$root" describe --always --dirty --abbrev=12 2>/dev/null || echo unknown)
  sed "s/@KIND@/${0##*/}/g; s/@GLIBC@/$glibc/; s/@GLIBCXX@/$(newest GLIBCXX)/; s/@COMMIT@/$commit/" \
    "$root/assets/notice.txt" >"$1/NOTICE.txt"
}

# deliver FILE TREE FOLDER moves the packed file to the folder, and prints its path.
deliver() {
  say "${#carried[@]} libraries, $(du -sh "$2" | cut -f1) in all and $(du -h "$1" | cut -f1) packed;" \
    "it needs glibc $glibc"
  mv "$1" "$3/"
  realpath "$3/${1##*/}"
}
