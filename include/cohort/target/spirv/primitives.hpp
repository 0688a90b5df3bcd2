// This target has only its locations.
#pragma once

#error \
    "Cohort's groups do not cover SPIR-V. Of its headers, only <cohort/location.hpp> and <cohort/spirv.hpp> work there"
