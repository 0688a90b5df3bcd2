// The one list of toolchains.
#include <array>

#include "toolchains/toolchain.hpp"

namespace cohort::driver {

extern const toolchain_kind nvidia_toolchain;
extern const toolchain_kind spirv_toolchain;

std::span<const toolchain_kind* const> toolchain_kinds() {
  static constexpr std::array kinds{&nvidia_toolchain, &spirv_toolchain};
  return kinds;
}

}  // namespace cohort::driver
