#include <sycl/reduction.hpp>

#include "support/text.hpp"

namespace sycl::detail {

bool check_reduction(const void* variable, bool has_identity, const property_list& properties) {
  if (variable == nullptr)
    throw exception(errc::invalid, "a reduction variable is a null pointer. Did an allocation fail?");
  const bool discards = properties.has_property<property::reduction::initialize_to_identity>();
  if (has_identity || !discards) return discards;
  throw exception(errc::invalid,
                  "initialize_to_identity needs an identity, and this operator has no known one. Pass it to "
                  "sycl::reduction");
}

void check_reduction_buffer(std::size_t size) {
  if (size == 1) return;
  throw cohort::error(errc::invalid, "a reduction's buffer must have one element, but has ", size,
                      ". For several, reduce into a span");
}

}  // namespace sycl::detail
