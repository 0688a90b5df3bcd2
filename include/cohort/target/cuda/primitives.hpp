// NVIDIA: the required primitives, and the overrides.
#pragma once

#include <cohort/target/cuda/atomics.hpp>
#include <cohort/target/cuda/lanes.hpp>
#include <cohort/target/cuda/overrides.hpp>
#include <cohort/target/cuda/work_group.hpp>
