// Which vector code suits a launch, and how that cuts a work-group into vectors.
#pragma once

#include <cohort/target/cpu/compiled_kernel.hpp>
#include <vector>

#include "runtime/device.hpp"

namespace cohort::cpu {

/// Null if the launch is to run on fibers.
const target::compiled_kernel* choose_vector_code(const runtime::kernel_record& kernel,
                                                  const runtime::launch_plan& plan, bool has_local_memory);

class vector_layout {
 public:
  void lay_out(const target::compiled_kernel& code, const runtime::launch_plan& plan);

  /// Puts a work-group of `size` work-items at the kernel's start. The last of a plain range may be short.
  void start(std::vector<target::vector_state>& vectors, std::size_t group, std::uint32_t size) const;

  const target::local_id_table& local_ids() const { return local_ids_; }
  void** requests() { return requests_.data(); }

 private:
  std::vector<target::vector_state> whole_group_;
  std::uint32_t whole_size_ = 0;
  std::uint32_t lanes_ = 0;
  std::size_t range_row_ = 0;       ///< Zero unless vectors end with the rows of a plain range.
  std::size_t local_size_[3] = {};  ///< For which the table of ids was made.
  std::vector<void*> requests_;     ///< By local linear id.
  target::local_id_table local_ids_{};
};

}  // namespace cohort::cpu
