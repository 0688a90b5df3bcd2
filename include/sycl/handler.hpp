#pragma once

#include <cstring>
#include <vector>

#include <sycl/context.hpp>
#include <sycl/detail/device_global_fwd.hpp>
#include <sycl/detail/reducing_kernel.hpp>
#include <sycl/detail/transfer.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/event.hpp>
#include <sycl/exception.hpp>
#include <sycl/hierarchical.hpp>
#include <sycl/interop.hpp>

namespace cohort::runtime {
struct buffer_use;
}

namespace sycl {

enum class bundle_state { input, object, executable };
template <bundle_state State>
class kernel_bundle;

namespace detail {
struct bundle;
struct handler_access;

template <class T>
concept kernel_properties = oneapi::is_property_list_v<T>;
template <class T>
concept reduction_argument = is_reduction<T>;
}  // namespace detail

/// Collects one action and what it depends on.
class handler {
 public:
  handler(const handler&) = delete;
  handler& operator=(const handler&) = delete;

  void depends_on(const event& dependency);
  void depends_on(const std::vector<event>& dependencies);

  template <class DataT, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  void require(const accessor<DataT, Dimensions, Mode, Target, IsPlaceholder>& memory) {
    if constexpr (Target != target::local) use(detail::accessor_access::view(memory), Mode, Target);
  }

  // A command group takes its specialization constants from a bundle or from these two, and not from both.
  void use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle);
  template <auto& Id>
  void set_specialization_constant(detail::constant_t<Id> value) {
    own_constants().set<Id>(value);
  }
  template <auto& Id>
  detail::constant_t<Id> get_specialization_constant() {
    return own_constants().get<Id>();
  }

  template <class Name = detail::unnamed_kernel, class Kernel>
  void single_task(const Kernel& kernel) {
    single_task<Name>(detail::oneapi::empty_properties_t{}, kernel);
  }
  template <class Name = detail::unnamed_kernel, detail::kernel_properties Properties, class Kernel>
  void single_task(Properties properties, const Kernel& kernel) {
    apply(properties);
    set_kernel<Name, detail::single_task_shape, Properties>(detail::launch_kind::single_task, range<1>{1},
                                                            kernel);
  }

  // After the range come an optional property list, any reductions, and the kernel. One overload for each
  // number of dimensions lets a range be written as `n` or `{rows, columns}`.
  template <class Name = detail::unnamed_kernel, class... Rest>
  void parallel_for(range<1> extent, const Rest&... rest) {
    launch<Name>(extent, rest...);
  }
  template <class Name = detail::unnamed_kernel, class... Rest>
  void parallel_for(range<2> extent, const Rest&... rest) {
    launch<Name>(extent, rest...);
  }
  template <class Name = detail::unnamed_kernel, class... Rest>
  void parallel_for(range<3> extent, const Rest&... rest) {
    launch<Name>(extent, rest...);
  }
  template <class Name = detail::unnamed_kernel, int Dimensions, class... Rest>
  void parallel_for(nd_range<Dimensions> extent, const Rest&... rest) {
    launch<Name>(extent, rest...);
  }

  template <class Name = detail::unnamed_kernel, int Dimensions, class Kernel>
  void parallel_for_work_group(range<Dimensions> groups, range<Dimensions> group_size, const Kernel& kernel) {
    set_kernel<Name, detail::hierarchical_shape<Dimensions>, detail::oneapi::empty_properties_t>(
        detail::launch_kind::hierarchical, groups, kernel);
    detail::to_axes(group_size, operation_.launch.local);
  }
  template <class Name = detail::unnamed_kernel, int Dimensions, class Kernel>
  void parallel_for_work_group(range<Dimensions> groups, const Kernel& kernel) {
    parallel_for_work_group<Name>(groups, groups, kernel);
    choose_work_group_size();
  }

  template <class Task>
  void host_task(Task&& task) {
    using stored = std::decay_t<Task>;
    if constexpr (std::is_invocable_v<stored&>) {
      begin(detail::operation_kind::host_task);
      keep(new stored(std::forward<Task>(task)));
      operation_.run_host_task = [](void* erased) { (*static_cast<stored*>(erased))(); };
    } else {
      host_task([task = std::forward<Task>(task),
                 handle = detail::factory::make<interop_handle>(owner_)]() mutable { task(handle); });
      operation_.may_use_stream = true;
    }
  }

  /// `task(interop_handle)` gives work to the native queue, behind the command's dependencies, and the
  /// command ends with that work. The task itself may be called before they have ended, and must not wait.
  template <std::invocable<interop_handle> Task>
  void ext_codeplay_enqueue_native_command(Task&& task) {
    host_task([task = std::forward<Task>(task)](const interop_handle& handle) mutable { task(handle); });
    prefer_native_command();
  }

  void memcpy(void* destination, const void* source, std::size_t bytes);
  template <class T>
  void copy(const T* source, T* destination, std::size_t count) {
    memcpy(static_cast<void*>(destination), static_cast<const void*>(source), count * sizeof(T));
  }
  // A copy to or from a device_global, or a part of one.
  template <class T, class Properties>
  void copy(const std::remove_all_extents_t<T>* source,
            detail::oneapi::device_global<T, Properties>& destination,
            std::size_t count = detail::element_count<T>, std::size_t start = 0) {
    memcpy(detail::part_of(destination, sizeof *source, count, start), source, count * sizeof *source);
  }
  template <class T, class Properties>
  void copy(const detail::oneapi::device_global<T, Properties>& source,
            std::remove_cv_t<std::remove_all_extents_t<T>>* destination,
            std::size_t count = detail::element_count<T>, std::size_t start = 0) {
    memcpy(destination, detail::part_of(source, sizeof *destination, count, start),
           count * sizeof *destination);
  }
  template <class T, class Properties>
  void memcpy(detail::oneapi::device_global<T, Properties>& destination, const void* source,
              std::size_t bytes = sizeof(T), std::size_t offset = 0) {
    memcpy(detail::part_of(destination, 1, bytes, offset), source, bytes);
  }
  template <class T, class Properties>
  void memcpy(void* destination, const detail::oneapi::device_global<T, Properties>& source,
              std::size_t bytes = sizeof(T), std::size_t offset = 0) {
    memcpy(destination, detail::part_of(source, 1, bytes, offset), bytes);
  }

  void memset(void* destination, int value, std::size_t bytes);
  template <class T>
  void fill(void* destination, const T& pattern, std::size_t count) {
    fill_bytes(destination, &pattern, sizeof(T), count);
  }
  void prefetch(const void* address, std::size_t bytes);
  /// Cohort defines no advice; the command only keeps its place in the order.
  void mem_advise(const void* address, std::size_t bytes, int advice);

  /// One side is an accessor, and the other an accessor, a pointer or a shared pointer.
  template <class Source, class Destination>
    requires(detail::is_accessor<Source> || detail::is_accessor<Destination>)
  void copy(Source source, Destination destination) {
    static_assert(detail::is_readable<Source>, "the source of a copy needs read or read_write access");
    static_assert(detail::is_writable<Destination>, "the destination of a copy needs write access");
    copy_region(region_of(destination), region_of(source));
    if constexpr (requires { source.use_count(); }) keep(new Source(std::move(source)));
    if constexpr (requires { destination.use_count(); }) keep(new Destination(std::move(destination)));
  }
  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  void fill(const accessor<T, Dimensions, Mode, Target, IsPlaceholder>& destination,
            const std::type_identity_t<T>& value) {
    static_assert(Mode != access_mode::read, "the destination of a fill needs write access");
    fill_region(region_of(destination), &value, sizeof(T));
  }
  template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  void update_host(const accessor<T, Dimensions, Mode, Target, IsPlaceholder>& memory) {
    bring_to_host(detail::accessor_access::view(memory));
  }

  /// Later commands of the queue wait for all earlier ones.
  void ext_oneapi_barrier();
  void ext_oneapi_barrier(const std::vector<event>& dependencies);

  void ext_oneapi_graph(const detail::executable_graph& graph);

  /// In a graph's node: the capture that has the parameter's value follows that parameter from now on.
  template <class T>
  void set_arg(int index, detail::oneapi::dynamic_parameter<T>& parameter) {
    follow_parameter(index, detail::handle_access::state(parameter));
  }
  template <class... Types>
  void set_args(detail::oneapi::dynamic_parameter<Types>&... parameters) {
    int index = 0;
    (set_arg(index++, parameters), ...);
  }
  template <class... Arguments>
  COHORT_REFUSED void set_args(Arguments&&...);
  template <class Argument>
  COHORT_REFUSED void set_arg(int, Argument&&);

 private:
  friend class queue;
  friend class stream;
  friend detail::handler_access;
  explicit handler(cohort::runtime::queue& owner);
  ~handler();

  /// Throws if the command group has an action already.
  void begin(detail::operation_kind kind);
  template <class Payload>
  void keep(Payload* payload) {
    operation_.payload = detail::own(payload);
    operation_.payload_bytes = sizeof(Payload);
  }
  /// Submits the command group, and what must come before and after it. May give null unless it
  /// `wants_event`.
  std::shared_ptr<cohort::runtime::command> submit(bool wants_event = true);

  /// Completes the action, before it is submitted or recorded.
  void close();
  cohort::runtime::recorded_group take_for_graph();
  void follow_parameter(int index, std::shared_ptr<cohort::runtime::graph_parameter> parameter);

  /// Makes the command wait for the buffer, and returns the address of the accessor's first element.
  void* use(const detail::buffer_view& view, access_mode mode, target where);
  void bring_to_host(const detail::buffer_view& view);
  void bind_placeholders();
  void drop_unused_local_memory();
  detail::constant_values& own_constants();
  void pass_constants();

  template <class DataT, int Dimensions, access_mode Mode, target Target, access::placeholder IsPlaceholder>
  detail::region region_of(const accessor<DataT, Dimensions, Mode, Target, IsPlaceholder>& memory) {
    return detail::region::of(use(detail::accessor_access::view(memory), Mode, Target),
                              detail::accessor_access::box(memory));
  }
  static detail::region region_of(const void* pointer) { return {pointer}; }
  template <class T>
  static detail::region region_of(const std::shared_ptr<T>& pointer) {
    return {pointer.get()};
  }
  void copy_region(const detail::region& destination, const detail::region& source);
  void fill_region(const detail::region& destination, const void* pattern, std::size_t pattern_bytes);
  void fill_bytes(void* destination, const void* pattern, std::size_t pattern_bytes, std::size_t count);
  void fill_beforehand(void* destination, const void* pattern, std::size_t pattern_bytes, std::size_t count);

  /// Returns the offset of the new block, in units of target::local_memory_unit.
  std::uint32_t reserve_local_memory(std::size_t count, std::size_t element_bytes, std::size_t alignment);
  void choose_work_group_size();
  void prefer_native_command();

  /// Takes the run-time properties of a launch.
  template <class Properties>
  void apply([[maybe_unused]] const Properties& properties) {
    using scratch = detail::oneapi::work_group_scratch_size;
    if constexpr (Properties::template has_property<scratch>()) {
      has_scratch_memory_ = true;
      operation_.launch.scratch_offset = reserve_local_memory(
          properties.template get_property<scratch>().value, 1, cohort::target::max_local_alignment);
    }
    apply_cluster_size<1>(properties);
    apply_cluster_size<2>(properties);
    apply_cluster_size<3>(properties);
  }

  template <int Dimensions, class Properties>
  void apply_cluster_size([[maybe_unused]] const Properties& properties) {
    using size = ext::codeplay::experimental::cuda::cluster_size<Dimensions>;
    if constexpr (Properties::template has_property<size>()) {
      detail::to_axes(properties.template get_property<size>().get_cluster_size(), operation_.launch.cluster);
      operation_.launch.cluster_dimensions = Dimensions;
    }
  }

  template <class Name, class Extent, class First, class... Rest>
    requires(sizeof...(Rest) == 0 || detail::reduction_argument<First>)
  void launch(const Extent& extent, const First& first, const Rest&... rest) {
    launch<Name>(extent, detail::oneapi::empty_properties_t{}, first, rest...);
  }

  template <class Name, int Dimensions, detail::kernel_properties Properties, class Kernel>
  void launch(const range<Dimensions>& extent, Properties properties, const Kernel& kernel) {
    apply(properties);
    set_kernel<Name, detail::range_shape<Dimensions>, Properties>(detail::launch_kind::range, extent, kernel);
  }

  /// The deprecated form with an offset.
  template <class Name, int Dimensions, class Kernel>
  void launch(const range<Dimensions>& extent, const id<Dimensions>& offset, const Kernel& kernel) {
    launch<Name>(extent, kernel);
    detail::to_axes(offset, operation_.launch.offset);
  }

  template <class Name, int Dimensions, detail::kernel_properties Properties, class Kernel>
  void launch(const nd_range<Dimensions>& extent, Properties properties, const Kernel& kernel) {
    apply(properties);
    set_kernel<Name, detail::nd_range_shape<Dimensions>, Properties>(detail::launch_kind::nd_range,
                                                                     extent.get_global_range(), kernel);
    set_work_groups(extent);
  }

  template <int Dimensions>
  void set_work_groups(const nd_range<Dimensions>& extent) {
    detail::to_axes(extent.get_local_range(), operation_.launch.local);
    detail::to_axes(extent.get_offset(), operation_.launch.offset);
  }

  template <class Name, class Extent, detail::kernel_properties Properties, detail::reduction_argument First,
            class... Rest>
  void launch(const Extent& extent, Properties properties, const First& first, const Rest&... rest) {
    apply(properties);
    const auto arguments = std::tie(first, rest...);
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      launch_reducing<Name, Properties>(extent, std::get<sizeof...(Index)>(arguments),
                                        std::get<Index>(arguments)...);
    }(std::index_sequence_for<Rest...>{});
  }

  template <class Name, class Properties, class Extent, class Kernel, class... Variables>
  void launch_reducing(const Extent& extent, const Kernel& kernel, const Variables&... variables) {
    using name = detail::name_t<Name, Kernel>;
    using properties = detail::all_properties_t<Kernel, Properties>;
    using whole = detail::reducing_kernel<Kernel, std::index_sequence_for<Variables...>, Variables...>;
    constexpr int dimensions = Extent::dimensions;
    constexpr bool is_plain = std::is_same_v<Extent, range<dimensions>>;
    using shape =
        std::conditional_t<is_plain, detail::range_shape<dimensions>, detail::nd_range_shape<dimensions>>;
    if constexpr (shape::template needs_handler<Kernel, typename whole::template reducer_of<Variables>&...>) {
      launch_reducing<name, properties>(extent, detail::with_constants<Kernel>{kernel, {}}, variables...);
    } else {
      const whole reducing{{variables}..., kernel, {}};
      whole* stored = nullptr;
      if constexpr (is_plain) {
        stored = &store_kernel<name, detail::reducing_range_shape<dimensions>, properties>(
            detail::launch_kind::shares, extent, reducing);
      } else {
        stored = &store_kernel<name, detail::reducing_nd_range_shape<dimensions>, properties>(
            detail::launch_kind::nd_range, extent.get_global_range(), reducing);
        set_work_groups(extent);
      }
      find_constants(stored->kernel);
      operation_.launch.scratch = &stored->scratch;
      operation_.launch.partial_bytes = sizeof(typename whole::state);
      (discard_old_value(variables), ...);
      ((Variables::is_direct ? void() : operation_.reduction_results.push_back(variables.target)), ...);
    }
  }

  /// The kernel does this itself, unless it is empty or adds straight to the variable.
  template <class Variable>
  void discard_old_value(const Variable& variable) {
    const std::size_t (&global)[3] = operation_.launch.global;
    const bool is_empty = global[0] == 0 || global[1] == 0 || global[2] == 0;
    if (!variable.discards_old_value || !(Variable::is_direct || is_empty)) return;
    fill_beforehand(variable.target, &variable.nothing.value, sizeof *variable.target, Variable::count);
  }

  template <class Name, class Shape, class Properties, int Dimensions, class Kernel>
  void set_kernel(detail::launch_kind kind, const range<Dimensions>& global, const Kernel& kernel) {
    if constexpr (Shape::template needs_handler<Kernel>) {
      find_constants(
          store_kernel<detail::name_t<Name, Kernel>, Shape, detail::all_properties_t<Kernel, Properties>>(
              kind, global, detail::with_constants<Kernel>{kernel, {}}));
    } else {
      store_kernel<Name, Shape, Properties>(kind, global, kernel);
    }
  }

  template <class Kernel>
  void find_constants(detail::with_constants<Kernel>& stored) {
    constant_table_ = &stored.constants;
  }
  template <class Kernel>
  static void find_constants(Kernel&) {}

  template <class Name, class Shape, class Properties, int Dimensions, class Kernel>
  Kernel& store_kernel(detail::launch_kind kind, const range<Dimensions>& global, const Kernel& kernel) {
    using entry = detail::kernel_entry<Name, Kernel, Shape, detail::all_properties_t<Kernel, Properties>>;
    static_cast<void>(detail::is_registered<entry>);
    begin(detail::operation_kind::kernel);
    auto* const stored = new entry{kernel};
    keep(stored);
    cohort::target::include_in_gpu_image(*stored);
    operation_.launch.kernel = &detail::record_of<entry>;
    operation_.launch.kind = kind;
    operation_.launch.dimensions = Dimensions;
    detail::to_axes(global, operation_.launch.global);
    return stored->kernel;
  }

  cohort::runtime::queue* owner_;
  detail::operation operation_;
  std::vector<std::shared_ptr<cohort::runtime::command>> dependencies_;
  std::vector<cohort::runtime::buffer_use> buffers_;
  std::vector<detail::operation> before_;
  std::vector<detail::operation> after_;
  detail::constant_values constants_;
  std::shared_ptr<detail::bundle> bundle_;
  detail::constant_table* constant_table_ = nullptr;  ///< Within the payload, if the kernel reads any.
  bool has_scratch_memory_ = false;
  cohort::runtime::draft_graph* graph_ = nullptr;  ///< In command_graph::add.
  std::shared_ptr<cohort::runtime::executable_graph> graph_to_run_;
  std::vector<std::pair<int, std::shared_ptr<cohort::runtime::graph_parameter>>> parameters_;
};

namespace detail {

struct handler_access {
  static std::uint32_t reserve_local_memory(handler& h, std::size_t count, std::size_t element_bytes,
                                            std::size_t alignment) {
    return h.reserve_local_memory(count, element_bytes, alignment);
  }
  static void* use(handler& h, const buffer_view& view, access_mode mode, target where) {
    return h.use(view, mode, where);
  }
  static kernel_launch& launch(handler& h) { return h.operation_.launch; }

  /// `dependencies` receives the command group's.
  static cohort::runtime::recorded_group record(
      cohort::runtime::draft_graph& graph, const std::function<void(handler&)>& group,
      std::vector<std::shared_ptr<cohort::runtime::command>>& dependencies);
  /// With no `pool`, it takes the default one for `kind`.
  static void* allocate(handler& h, const oneapi::memory_pool* pool, usm::alloc kind, std::size_t bytes);
  static void release(handler& h, void* address);
};

}  // namespace detail
}  // namespace sycl
