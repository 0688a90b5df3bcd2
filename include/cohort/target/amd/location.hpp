// Execution locations and clocks on AMD GPUs, under HIP or DPC++. Reads are volatile: a wave can move while
// it runs. Ranges are what the register's fields can hold. docs/locations.md names the source of each field.
#pragma once

#include <cstdint>

#include <cohort/target/common/qualifiers.hpp>

namespace cohort::target {

enum class amd_family { cdna2, cdna3_and_4, rdna3, host_pass, unknown };

#if defined(__gfx90a__)
inline constexpr amd_family this_amd_family = amd_family::cdna2;
#elif defined(__gfx942__) || defined(__gfx950__) || defined(__gfx9_4_generic__)
inline constexpr amd_family this_amd_family = amd_family::cdna3_and_4;
#elif defined(__GFX11__)
inline constexpr amd_family this_amd_family = amd_family::rdna3;
#elif defined(__AMDGCN__) && (defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__))
inline constexpr amd_family this_amd_family = amd_family::unknown;
#elif defined(__HIP_DEVICE_COMPILE__)
#error "<cohort/location.hpp> under HIP needs an AMD GPU target: pass --offload-arch=gfx..."
#else
inline constexpr amd_family this_amd_family = amd_family::host_pass;  // Parses kernels, and emits none.
#endif

template <amd_family Family>
COHORT_PRIMITIVE void require_known_registers() {
  static_assert(
      Family != amd_family::unknown,
      "Cohort knows the id registers of gfx90a, gfx942, gfx950 and gfx11 only: build for one of them");
}

/// HW_ID, or HW_ID1 on RDNA. It is read whole, so that all its fields are of one moment.
template <amd_family Family>
COHORT_PRIMITIVE std::uint32_t read_hardware_id() {
  require_known_registers<Family>();
  std::uint32_t value = 0;
  // NOLINTNEXTLINE(bugprone-branch-clone): the check does not compare assembly text.
  if constexpr (Family == amd_family::rdna3) {
    asm volatile("s_getreg_b32 %0, hwreg(HW_REG_HW_ID1)" : "=s"(value));
  } else if constexpr (Family != amd_family::host_pass) {
    asm volatile("s_getreg_b32 %0, hwreg(HW_REG_HW_ID)" : "=s"(value));
  }
  return value;
}

/// `outer`, with bits High to Low of `id` as its new lowest digits.
template <int High, int Low>
COHORT_PRIMITIVE std::uint32_t append_field(std::uint32_t outer, std::uint32_t id) {
  constexpr std::uint32_t values = 2U << (High - Low);
  return outer * values + (id >> Low) % values;
}

// Before CDNA3, each die of a package is a device of its own.
template <amd_family Family = this_amd_family>
COHORT_PRIMITIVE std::uint32_t sub_device_id() {
  require_known_registers<Family>();
  std::uint32_t die = 0;
  if constexpr (Family == amd_family::cdna3_and_4) {
    asm volatile("s_getreg_b32 %0, hwreg(HW_REG_XCC_ID, 0, 4)" : "=s"(die));
  }
  return die;
}

template <amd_family Family = this_amd_family>
COHORT_PRIMITIVE std::uint32_t sub_device_range() {
  require_known_registers<Family>();
  return Family == amd_family::cdna3_and_4 ? 16 : 1;
}

template <amd_family Family>
COHORT_PRIMITIVE std::uint32_t compute_unit_of(std::uint32_t die, std::uint32_t id) {
  if constexpr (Family == amd_family::rdna3) {
    const std::uint32_t engine = append_field<20, 18>(die, id);
    const std::uint32_t array = append_field<16, 16>(engine, id);
    const std::uint32_t work_group_processor = append_field<13, 10>(array, id);
    return append_field<8, 8>(work_group_processor, id);  // SIMD_ID's low bit picks one of its two units.
  } else {
    // The CDNA2 manual gives the engine two bits, but ROCm reads three. From CDNA3 on, the array is always 0.
    const std::uint32_t engine = append_field<15, 13>(die, id);
    const std::uint32_t array = Family == amd_family::cdna2 ? append_field<12, 12>(engine, id) : engine;
    return append_field<11, 8>(array, id);
  }
}

template <amd_family Family>
COHORT_PRIMITIVE std::uint32_t wave_slot_of(std::uint32_t id) {
  if constexpr (Family == amd_family::rdna3) {
    const std::uint32_t simd = append_field<9, 9>(0, id);
    return append_field<4, 0>(simd, id);
  } else {
    const std::uint32_t simd = append_field<5, 4>(0, id);
    return append_field<3, 0>(simd, id);
  }
}

template <amd_family Family = this_amd_family>
COHORT_PRIMITIVE std::uint32_t core_id() {
  return compute_unit_of<Family>(sub_device_id<Family>(), read_hardware_id<Family>());
}

template <amd_family Family = this_amd_family>
COHORT_PRIMITIVE std::uint32_t core_range() {
  return compute_unit_of<Family>(sub_device_range<Family>() - 1, ~0U) + 1;
}

template <amd_family Family = this_amd_family>
COHORT_PRIMITIVE std::uint32_t slot_id() {
  return wave_slot_of<Family>(read_hardware_id<Family>());
}

template <amd_family Family = this_amd_family>
COHORT_PRIMITIVE std::uint32_t slot_range() {
  require_known_registers<Family>();
  return wave_slot_of<Family>(~0U) + 1;
}

COHORT_PRIMITIVE std::uint32_t core_lane_id() {
  return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
}
COHORT_PRIMITIVE std::uint32_t core_lane_range() { return __builtin_amdgcn_wavefrontsize(); }

/// Ticks at a constant rate, the same on every compute unit.
template <amd_family Family = this_amd_family>
COHORT_PRIMITIVE std::uint64_t device_clock() {
  require_known_registers<Family>();
  std::uint64_t time = 0;
  // NOLINTNEXTLINE(bugprone-branch-clone): the check does not compare assembly text.
  if constexpr (Family == amd_family::rdna3) {
    asm volatile("s_sendmsg_rtn_b64 %0, sendmsg(MSG_RTN_GET_REALTIME)\n\ts_waitcnt lgkmcnt(0)"
                 : "=s"(time)::"memory");
  } else if constexpr (Family != amd_family::host_pass) {
    asm volatile("s_memrealtime %0\n\ts_waitcnt lgkmcnt(0)" : "=s"(time)::"memory");
  }
  return time;
}

/// Shader cycles on CDNA. RDNA3's cycle counter wraps within a millisecond, so there it is the device's
/// clock.
template <amd_family Family = this_amd_family>
COHORT_PRIMITIVE std::uint64_t core_clock() {
  if constexpr (Family == amd_family::cdna2 || Family == amd_family::cdna3_and_4) {
    std::uint64_t time = 0;
    asm volatile("s_memtime %0\n\ts_waitcnt lgkmcnt(0)" : "=s"(time)::"memory");
    return time;
  } else {
    return device_clock<Family>();
  }
}

}  // namespace cohort::target
