// From a launch to the toy's work-items. The contract is <cohort/target/launch.hpp>.
#pragma once

#include <cohort/abi.hpp>

#include "primitives.hpp"

namespace cohort::target::inline toy {

inline std::byte* local_memory() { return this_work_item->local_memory; }

// Each thread has just one work-item.

template <int Dimensions, class Body>
void for_each_work_item(const Body& body) {
  body(this_position());
}

template <int Dimensions, class Body>
void for_each_index(const Body& body) {
  body(this_range_index());
}

/// The host's compiler makes the code, so the image is only a tag.
inline constexpr image toy_image{.format = "toy"};

template <void (*Run)(const void* entry)>
inline constinit kernel_code code_of{.image = &toy_image, .run = Run};

template <void (*Run)(const void* entry)>
constexpr void add_code(kernel_record& record) {
  record.code = &code_of<Run>;
}

struct native_entry {};

}  // namespace cohort::target::inline toy
