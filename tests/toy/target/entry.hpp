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

/// What find_code gives for that format is one of these.
struct toy_code : kernel_code {
  void (*run)(const void* entry);
};

template <class Entry>
inline constinit toy_code code_of{{.image = &toy_image},
                                  [](const void* entry) { (*static_cast<const Entry*>(entry))(); }};

/// A constant expression cannot store `run` outside the record, so `code_of` has its own.
template <class Entry>
constexpr void add_code(kernel_record& record, void (* /*run*/)(const void* entry)) {
  record.code = &code_of<Entry>;
}

struct native_entry {};

}  // namespace cohort::target::inline toy
