# What the scripts share: installing Debian packages, and building with the presets. Sourcing it enters the root.
# shellcheck shell=bash disable=SC2034  # The scripts use the lists.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

product_packages=(g++ cmake ninja-build libboost-context-dev libhwloc-dev libcli11-dev nlohmann-json3-dev zlib1g-dev
  opencl-c-headers)
plugin_packages=(clang-22 clang-tools-22 libclang-22-dev llvm-22-dev llvm-22-tools)
mpi_packages=(libopenmpi-dev openmpi-bin)
test_packages=(git libgtest-dev python3)
debugging_packages=(gdb libclang-rt-22-dev libomp-22-dev)
cache_packages=(ccache sccache)
cross_packages=(g++-aarch64-linux-gnu)

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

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

# configure PRESET [options of CMake]. COHORT_WERROR=ON in the environment makes warnings errors.
configure() {
  local options=(-UCOHORT_TEST_GPU ${COHORT_WERROR:+"-DCOHORT_WERROR=$COHORT_WERROR"})
  if has_supported_gpu; then options[0]=-DCOHORT_TEST_GPU=native; fi
  # Only a new tree heeds this, so one that exists keeps its generator.
  if command -v ninja >/dev/null; then local -x CMAKE_GENERATOR=Ninja; fi
  cmake --preset "$1" "${options[@]}" "${@:2}"
}

# build PRESET [targets]
build() { cmake --build --preset "$1" --parallel "$jobs" ${2:+--target "${@:2}"}; }

# run_tests PRESET [options of ctest]. Some tests mostly wait, so one more runs than there are cores.
run_tests() { ctest --preset "$1" --parallel $((jobs + 1)) "${@:2}"; }
