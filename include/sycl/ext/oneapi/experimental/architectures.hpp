// The architectures that a program can ask about. Within a family, a later one compares greater.
#pragma once

#include <cohort/target/common/architecture.hpp>

namespace sycl::ext::oneapi::experimental {

enum class arch_category : std::uint32_t {
  intel_gpu = cohort::target::intel_gpu_family,
  nvidia_gpu = cohort::target::nvidia_gpu_family,
  amd_gpu = cohort::target::amd_gpu_family,
};

#define COHORT_INTEL(name, major, minor, revision)                                                    \
  intel_gpu_##name = cohort::target::intel_gpu_family + (major) * 10000 + (minor) * 100 + (revision), \
  intel_gpu_##major##_##minor##_##revision = intel_gpu_##name
#define COHORT_NVIDIA(sm) nvidia_gpu_sm_##sm = cohort::target::nvidia_gpu_family + (sm) * 10
#define COHORT_AMD(gfx) amd_gpu_gfx##gfx = cohort::target::amd_gpu_family + 0x##gfx

// clang-format off
enum class architecture : std::uint32_t {
  unknown = 0,
  x86_64 = cohort::target::x86_64_family,
  intel_cpu_spr = x86_64 + 1, intel_cpu_gnr = x86_64 + 2, intel_cpu_dmr = x86_64 + 3,

  COHORT_INTEL(bdw, 8, 0, 0), COHORT_INTEL(skl, 9, 0, 9), COHORT_INTEL(kbl, 9, 1, 9),
  COHORT_INTEL(cfl, 9, 2, 9), COHORT_INTEL(apl, 9, 3, 0), COHORT_INTEL(glk, 9, 4, 0),
  COHORT_INTEL(whl, 9, 5, 0), COHORT_INTEL(aml, 9, 6, 0), COHORT_INTEL(cml, 9, 7, 0),
  COHORT_INTEL(icllp, 11, 0, 0), COHORT_INTEL(ehl, 11, 2, 0), COHORT_INTEL(tgllp, 12, 0, 0),
  COHORT_INTEL(rkl, 12, 1, 0), COHORT_INTEL(adl_s, 12, 2, 0), COHORT_INTEL(adl_p, 12, 3, 0),
  COHORT_INTEL(adl_n, 12, 4, 0), COHORT_INTEL(dg1, 12, 10, 0), COHORT_INTEL(acm_g10, 12, 55, 8),
  COHORT_INTEL(acm_g11, 12, 56, 5), COHORT_INTEL(acm_g12, 12, 57, 0), COHORT_INTEL(pvc, 12, 60, 7),
  COHORT_INTEL(pvc_vg, 12, 61, 7), COHORT_INTEL(mtl_u, 12, 70, 4), COHORT_INTEL(mtl_h, 12, 71, 4),
  COHORT_INTEL(arl_h, 12, 74, 4), COHORT_INTEL(bmg_g21, 20, 1, 4), COHORT_INTEL(bmg_g31, 20, 2, 0),
  COHORT_INTEL(lnl_m, 20, 4, 4), COHORT_INTEL(ptl_h, 30, 0, 4), COHORT_INTEL(ptl_u, 30, 1, 1),
  COHORT_INTEL(wcl, 30, 3, 0),
  intel_gpu_bxt = intel_gpu_apl, intel_gpu_icl = intel_gpu_icllp, intel_gpu_jsl = intel_gpu_ehl,
  intel_gpu_tgl = intel_gpu_tgllp, intel_gpu_rpl_s = intel_gpu_adl_s, intel_gpu_dg2_g10 = intel_gpu_acm_g10,
  intel_gpu_dg2_g11 = intel_gpu_acm_g11, intel_gpu_dg2_g12 = intel_gpu_acm_g12,
  intel_gpu_mtl_s = intel_gpu_mtl_u, intel_gpu_arl_u = intel_gpu_mtl_u, intel_gpu_arl_s = intel_gpu_mtl_u,

  COHORT_NVIDIA(50), COHORT_NVIDIA(52), COHORT_NVIDIA(53), COHORT_NVIDIA(60), COHORT_NVIDIA(61),
  COHORT_NVIDIA(62), COHORT_NVIDIA(70), COHORT_NVIDIA(72), COHORT_NVIDIA(75), COHORT_NVIDIA(80),
  COHORT_NVIDIA(86), COHORT_NVIDIA(87), COHORT_NVIDIA(89), COHORT_NVIDIA(90), COHORT_NVIDIA(100),
  COHORT_NVIDIA(103), COHORT_NVIDIA(110), COHORT_NVIDIA(120), COHORT_NVIDIA(121),
  nvidia_gpu_sm_90a = nvidia_gpu_sm_90 + 1,

  COHORT_AMD(700), COHORT_AMD(701), COHORT_AMD(702), COHORT_AMD(703), COHORT_AMD(704), COHORT_AMD(705),
  COHORT_AMD(801), COHORT_AMD(802), COHORT_AMD(803), COHORT_AMD(805), COHORT_AMD(810), COHORT_AMD(900),
  COHORT_AMD(902), COHORT_AMD(904), COHORT_AMD(906), COHORT_AMD(908), COHORT_AMD(909), COHORT_AMD(90a),
  COHORT_AMD(90c), COHORT_AMD(940), COHORT_AMD(941), COHORT_AMD(942), COHORT_AMD(1010), COHORT_AMD(1011),
  COHORT_AMD(1012), COHORT_AMD(1013), COHORT_AMD(1030), COHORT_AMD(1031), COHORT_AMD(1032),
  COHORT_AMD(1033), COHORT_AMD(1034), COHORT_AMD(1035), COHORT_AMD(1036), COHORT_AMD(1100),
  COHORT_AMD(1101), COHORT_AMD(1102), COHORT_AMD(1103), COHORT_AMD(1150), COHORT_AMD(1151),
  COHORT_AMD(1200), COHORT_AMD(1201),
};
// clang-format on

#undef COHORT_AMD
#undef COHORT_NVIDIA
#undef COHORT_INTEL

namespace info::device {
struct architecture {
  using return_type = experimental::architecture;
};
}  // namespace info::device

}  // namespace sycl::ext::oneapi::experimental
