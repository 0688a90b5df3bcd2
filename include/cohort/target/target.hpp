// All that a kernel's collectives ask of the target of this compiler pass. None of it needs Cohort's runtime.
#pragma once

#include <cohort/target/checks.hpp>
#include <cohort/target/overrides.hpp>
#include <cohort/target/primitives.hpp>
#include <cohort/target/proofs.hpp>
