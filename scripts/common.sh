# What the scripts share: installing Debian packages, and configuring build/. Sourcing it enters the root.
# shellcheck shell=bash

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# shellcheck disable=SC2034  # The scripts use it.
product_packages=(g++ cmake ninja-build libboost-context-dev libhwloc-dev)
plugin_packages=(clang-22 clang-tools-22 libclang-22-dev llvm-22-dev)
# shellcheck disable=SC2034
mpi_packages=(libopenmpi-dev openmpi-bin)

say() { printf '==> %s\n' "$*" >&2; }

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

# Installs those of the packages that are missing. If it cannot, it prints the command and fails.
install_packages() {
  local package missing=() as_root=()
  command -v apt-get >/dev/null || return 1
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  say "Will install: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  if ((EUID == 0)) || sudo --non-interactive true 2>/dev/null || { [[ -t 0 ]] && sudo --validate; }; then
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --yes --no-install-recommends "${missing[@]}" && return 0
    say "apt-get could not install: ${missing[*]}"
  else
    say "No right to install. As root, run: apt-get update && apt-get install ${missing[*]}"
  fi
  return 1
}

# Installs the packages given, without which nothing can be built, and then the plugin's if it can.
install_build_tools() {
  if ! command -v apt-get >/dev/null; then
    say "This is not Debian. Going on with what is here; the packages would be: $* ${plugin_packages[*]}"
    return 0
  fi
  if ! install_packages "$@"; then
    say "For GPU code, add: ${plugin_packages[*]}"
    exit 1
  fi
  install_packages "${plugin_packages[@]}" ||
    say "Without clang 22, going on by the library route, which runs on the CPU only."
}

has_supported_gpu() {
  local capabilities
  capabilities=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null) || return 1
  grep -qE '^([7-9]|[0-9]{2})\.' <<<"$capabilities"
}

# Configures build/, with the CMake options given.
configure() {
  local options=(-UCOHORT_TEST_GPU)
  if has_supported_gpu; then options=(-DCOHORT_TEST_GPU=native); fi
  # A tree that exists keeps its generator.
  if [[ ! -e build/CMakeCache.txt ]] && command -v ninja >/dev/null; then options+=(-G Ninja); fi
  cmake -S . -B build "${options[@]}" "$@"
}

build() { cmake --build build --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@"; }
