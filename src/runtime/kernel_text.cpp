#include "runtime/kernel_text.hpp"

#include "support/text.hpp"

namespace cohort::runtime {

std::string shape_text(const std::size_t (&axes)[3], std::uint32_t dimensions) {
  if (dimensions == 1) return text(axes[0]);
  return dimensions == 2 ? text('(', axes[1], ", ", axes[0], ')')
                         : text('(', axes[2], ", ", axes[1], ", ", axes[0], ')');
}

std::string left_root_barrier(std::uint64_t group, std::uint64_t barriers_passed) {
  return text("work-group ", group, " returned without reaching root barrier number ", barriers_passed + 1,
              ". Every work-group must pass the same number of root barriers");
}

std::string name_in_signature(const char* signature) {
  // Both compilers end it with "Named = the type]".
  std::string whole = signature;
  const std::string marker = "Named = ";
  const std::size_t start = whole.find(marker);
  if (start == std::string::npos) return whole;
  return whole.substr(start + marker.size(), whole.size() - start - marker.size() - 1);
}

std::string kernel_name(const sycl::detail::kernel_record& kernel) {
  return name_in_signature(kernel.signature());
}

}  // namespace cohort::runtime
