// DPC++'s name for this header.
#pragma once

#include <sycl/half.hpp>
