// From a user's kernel object to code that a device can run, and the record that describes it.
#pragma once

#include <cohort/collectives/tangle_tracking.hpp>
#include <cohort/target/root_barrier.hpp>
#include <sycl/detail/kernel_attributes.hpp>
#include <sycl/detail/operation.hpp>
#include <sycl/ext/codeplay/experimental/cluster_size.hpp>
#include <sycl/ext/oneapi/kernel_properties.hpp>
#include <sycl/item.hpp>
#include <sycl/nd_item.hpp>
#include <sycl/specialization_constants.hpp>

namespace sycl::detail {

namespace oneapi = ext::oneapi::experimental;

struct unnamed_kernel;

#ifdef COHORT_WITH_TIMELINE
inline constexpr bool with_timeline = true;
#else
inline constexpr bool with_timeline = false;
#endif

/// A shape's `run` calls the kernel for the work-items of this thread. `needs_handler` tells whether the
/// kernel also takes a kernel_handler, after those `Reducers`.
struct single_task_shape {
  template <class Kernel>
  static constexpr bool needs_handler = takes_handler_after<Kernel>;

  template <class Kernel>
  COHORT_PRIMITIVE static void run(const Kernel& kernel) {
    cohort::target::for_each_work_item<1>([&](const cohort::target::position&) { kernel(); });
  }
};

template <class Kernel, int Dimensions, class... Reducers>
concept takes_item_and_handler = takes_handler_after<Kernel, item<Dimensions, true>, Reducers...> ||
                                 (!callable_with<Kernel, item<Dimensions, true>, Reducers...> &&
                                  takes_handler_after<Kernel, item<Dimensions, false>, Reducers...>);

template <int Dimensions>
struct range_shape {
  template <class Kernel, class... Reducers>
  static constexpr bool needs_handler = takes_item_and_handler<Kernel, Dimensions, Reducers...>;

  template <class Kernel>
  COHORT_PRIMITIVE static void run(const Kernel& kernel) {
    using argument = item<Dimensions, std::is_invocable_v<const Kernel&, item<Dimensions, true>>>;
    const auto& launch = cohort::target::this_launch();
    const auto extent = from_axes<range<Dimensions>>(launch.extent);
    const auto offset = from_axes<id<Dimensions>>(launch.offset);
    cohort::target::for_each_index<Dimensions>([&](const cohort::target::range_index& index) {
      cohort::detail::start_tangle();
      kernel(factory::make<argument>(from_axes<id<Dimensions>>(index.axes) + offset, extent, offset));
    });
  }
};

template <int Dimensions>
struct nd_range_shape {
  template <class Kernel, class... Reducers>
  static constexpr bool needs_handler = takes_handler_after<Kernel, nd_item<Dimensions>, Reducers...>;

  template <class Kernel>
  COHORT_PRIMITIVE static void run(const Kernel& kernel) {
    cohort::target::for_each_work_item<Dimensions>([&](const cohort::target::position& at) {
      cohort::detail::start_tangle();
      kernel(factory::make<nd_item<Dimensions>>(at));
    });
  }
};

template <class Kernel>
auto properties_of() {
  if constexpr (requires(Kernel kernel) { kernel.get(oneapi::properties_tag{}); }) {
    return decltype(std::declval<Kernel&>().get(oneapi::properties_tag{})){};
  } else {
    return oneapi::empty_properties_t{};
  }
}

template <class Kernel, class Properties>
using all_properties_t = decltype(merge_properties(properties_of<Kernel>(), std::declval<Properties>()));

template <class Name, class Kernel>
using name_t = std::conditional_t<std::is_same_v<Name, unnamed_kernel>, Kernel, Name>;

template <std::size_t... Sizes>
constexpr void demand(kernel_demands& demands, oneapi::work_group_size_key::value_t<Sizes...>) {
  to_axes(range<3>{1, 1, 1}, demands.work_group_size);
  to_axes(range{Sizes...}, demands.work_group_size);
}
template <std::uint32_t Size>
constexpr void demand(kernel_demands& demands, oneapi::sub_group_size_key::value_t<Size>) {
  static_assert(Size > 0, "a sub-group has at least one lane");
  demands.sub_group_size = Size;
}
template <aspect... Aspects>
constexpr void demand(kernel_demands& demands, oneapi::device_has_key::value_t<Aspects...>) {
  demands.aspects = ((std::uint64_t{1} << static_cast<unsigned>(Aspects)) | ... | 0);
}
constexpr void demand(kernel_demands& demands, oneapi::use_root_sync_key::value_t) {
  demands.root_sync = true;
}
constexpr void demand(kernel_demands& demands, in_clusters_key::value_t) { demands.clusters = true; }
constexpr void demand(kernel_demands&, auto) {}

template <class... Values>
constexpr kernel_demands demands_of(oneapi::properties<property_types<Values...>>) {
  kernel_demands demands{};
  (demand(demands, Values{}), ...);
  return demands;
}

template <class Named>
const char* signature_naming() {
  return __PRETTY_FUNCTION__;
}

/// What a device calls. Whatever changes its code is a template argument, and so part of its symbol.
template <class Name, class Kernel, class Shape, class Properties, bool Timeline = with_timeline>
struct kernel_entry {
  using name COHORT_ROLE(kernel_name) = name_t<Name, Kernel>;
  // The plugin pairs the kernels of two compiler passes by the first of these, or failing that the second.
  using without_name COHORT_ROLE(entry_without_name) =
      kernel_entry<void, Kernel, Shape, Properties, Timeline>;
  using without_code COHORT_ROLE(entry_without_code) = kernel_entry<name, void, Shape, Properties, Timeline>;

  Kernel COHORT_MEMBER_ROLE(users_kernel) kernel;

  COHORT_PRIMITIVE void operator()() const {
    if constexpr (Timeline) {
      cohort::target::record_on_timeline([this] { run(); });
    } else {
      run();
    }
  }

  COHORT_PRIMITIVE void run() const {
    cohort::target::declare_demands<demands_of(Properties{})>();
    if constexpr (Properties::template has_property<oneapi::use_root_sync_key>()) {
      cohort::target::take_part_in_root([this] { run_shape(); });
    } else {
      run_shape();
    }
  }

  COHORT_PRIMITIVE void run_shape() const { cohort::target::hoist_index_checks<Shape>(kernel); }

  // `restrict` lets the captures stay in registers across the kernel's stores.
  static void run_on_cpu(const void* __restrict self) { (*static_cast<const kernel_entry*>(self))(); }

  static constexpr kernel_record describe() {
    kernel_record record{.signature = &signature_naming<name>,
                         .demands = demands_of(Properties{}),
                         .entry_bytes = sizeof(kernel_entry)};
    cohort::target::add_code<&run_on_cpu>(record);
    if constexpr (Timeline) record.timeline = &cohort::runtime::the_timeline_recorder;
    return record;
  }
};

using cohort::target::record_of;

// Each module keeps these two to itself, as it does the records.

/// Set before main, so that a named kernel can be asked about before its first launch.
template <class Name>
[[gnu::visibility("hidden")]] inline constinit kernel_record* record_named = nullptr;

/// Adds it to what get_kernel_ids gives.
bool register_kernel(kernel_record* record);

template <class Entry>
[[gnu::visibility("hidden")]] inline const bool is_registered =
    register_kernel(record_named<typename Entry::name> = &record_of<Entry>);

}  // namespace sycl::detail
