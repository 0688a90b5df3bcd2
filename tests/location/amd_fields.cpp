// Decodes made-up register values, which the optimiser folds to constants that test_location.py reads.
#include <cohort/location.hpp>

#ifdef __HIP__
using cohort::target::this_amd_family;

extern "C" __attribute__((global)) void core(std::uint32_t* out) {
  *out = cohort::target::compute_unit_of<this_amd_family>(DIE, HARDWARE_ID);
}

extern "C" __attribute__((global)) void slot(std::uint32_t* out) {
  *out = cohort::target::wave_slot_of<this_amd_family>(HARDWARE_ID);
}
#endif
