#pragma once

namespace sycl::ext::oneapi::experimental {

enum class execution_scope { work_item, sub_group, work_group, root_group };
enum class forward_progress_guarantee { concurrent, parallel, weakly_parallel };

}  // namespace sycl::ext::oneapi::experimental
