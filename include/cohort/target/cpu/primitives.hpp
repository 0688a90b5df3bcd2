// CPU: the required primitives, and the overrides.
#pragma once

#include <cohort/target/cpu/atomics.hpp>
#include <cohort/target/cpu/lanes.hpp>
#include <cohort/target/cpu/overrides.hpp>
#include <cohort/target/cpu/work_group.hpp>
