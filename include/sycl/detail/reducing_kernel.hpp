// A kernel together with its reduction variables, and the two shapes of launch that it can have.
#pragma once

#include <utility>

#include <sycl/detail/kernel_entry.hpp>
#include <sycl/detail/reduction_tree.hpp>
#include <sycl/reducer.hpp>

namespace sycl::detail {

/// One member of a tuple that, unlike std::tuple, is trivially copyable.
template <std::size_t Index, class T>
struct numbered {
  T member;
};

template <std::size_t Index, class T>
T& member(numbered<Index, T>& tuple) {
  return tuple.member;
}
template <std::size_t Index, class T>
const T& member(const numbered<Index, T>& tuple) {
  return tuple.member;
}

template <class Kernel, class Indices, class... Variables>
struct reducing_kernel;

template <class Kernel, std::size_t... Index, class... Variables>
struct reducing_kernel<Kernel, std::index_sequence<Index...>, Variables...> : numbered<Index, Variables>... {
  struct state : numbered<Index, typename Variables::partials>... {};

  template <class Variable>
  using reducer_of = reducer<typename Variable::value_type, typename Variable::binary_operation,
                             Variable::dimensions, Variable>;
  template <class Item>
  static constexpr bool takes = std::is_invocable_v<const Kernel&, Item, reducer_of<Variables>&...>;

  Kernel COHORT_MEMBER_ROLE(users_kernel) kernel;
  reduction_scratch scratch;

  state nothing() const {
    state own;
    (member<Index>(*this).clear(member<Index>(own)), ...);
    return own;
  }

  template <class Item>
  COHORT_COLLECTIVE void operator()(const Item& at, state& own) const {
    call(at, factory::make<reducer_of<Variables>>(&member<Index>(*this), &member<Index>(own),
                                                  scratch.counters)...);
  }

  state merge(state earlier, state later) const {
    (member<Index>(*this).merge(member<Index>(earlier), member<Index>(later)), ...);
    return earlier;
  }
  void finish(const state& total) const { (member<Index>(*this).finish(member<Index>(total)), ...); }

  reduction_tree<state, reducing_kernel> join() const { return {*this, scratch}; }

 private:
  template <class Item>
  COHORT_COLLECTIVE void call(Item at, reducer_of<Variables>&&... reducers) const {
    kernel(at, reducers...);
  }
};

template <int Dimensions>
struct reducing_nd_range_shape {
  template <class Kernel>
  COHORT_PRIMITIVE static void run(const Kernel& kernel) {
    cohort::target::for_each_work_item<Dimensions>([&](const cohort::target::position& at) {
      cohort::detail::start_tangle();
      const auto tree = kernel.join();
      auto own = kernel.nothing();
      if (!tree.gather_left_results(own)) kernel(factory::make<nd_item<Dimensions>>(at), own);
      tree.contribute(own);
    });
  }
};

/// A few work-groups each loop over a share of the range, so that there are few partial results to combine.
template <int Dimensions>
struct reducing_range_shape {
  template <class Kernel>
  COHORT_PRIMITIVE static void run(const Kernel& kernel) {
    cohort::target::for_each_work_item<1>([&](const cohort::target::position& at) {
      cohort::detail::start_tangle();
      const std::size_t (&extent)[3] = cohort::target::this_launch().extent;
      const std::size_t total = from_axes<range<Dimensions>>(extent).size();
      const auto tree = kernel.join();
      auto own = kernel.nothing();

      // A GPU's memory is fastest when all work-groups sweep it together, a tile each.
      std::size_t swept = 0;
      if constexpr (!is_serial && Dimensions == 1) {
        constexpr std::size_t per_tile = 8;
        const std::size_t sweep = at.group_count[0] * per_tile * step;
        for (; total - swept >= sweep; swept += sweep)
          run_along_row(kernel, swept + at.group_id[0] * per_tile * step + at.local_id[0], per_tile, own);
      }

      const std::size_t share = divide_up(divide_up(total - swept, step), at.group_count[0]) * step;
      const std::size_t end = smaller(total, swept + (at.group_id[0] + 1) * share);
      for (std::size_t next = swept + at.group_id[0] * share + at.local_id[0]; next < end;) {
        const auto start = Dimensions == 1 ? cohort::target::range_index{{next, 0, 0}}
                                           : cohort::target::delinearize(next, extent);
        const std::size_t count = divide_up(smaller(end - next, extent[0] - start.axes[0]), step);
        run_along_row(kernel, from_axes<id<Dimensions>>(start.axes), count, own);
        if (Dimensions == 1) break;
        next += count * step;
      }
      tree.template contribute<!is_serial>(own);
    });
  }

 private:
  static constexpr std::size_t step = cohort::target::work_items_per_share();
  static constexpr bool is_serial = step == 1;

  static std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }
  static std::size_t smaller(std::size_t a, std::size_t b) { return a < b ? a : b; }

  template <class Kernel>
  COHORT_COLLECTIVE static void run_along_row(const Kernel& kernel, id<Dimensions> start, std::size_t count,
                                              typename Kernel::state& own) {
    using argument = item<Dimensions, Kernel::template takes<item<Dimensions, true>>>;
    const auto extent = from_axes<range<Dimensions>>(cohort::target::this_launch().extent);
    const auto visit = [&](std::size_t k, typename Kernel::state& into) {
      id<Dimensions> index = start;
      index[Dimensions - 1] += k * step;
      kernel(factory::make<argument>(index, extent), into);
    };

    std::size_t k = 0;
    // A compiler may not reorder a floating-point sum, so it can only vectorise several separate ones.
    constexpr std::size_t ways = 16;
    if constexpr (is_serial && sizeof own <= 16) {
      if (count >= 2 * ways) {
        typename Kernel::state sums[ways];
        for (auto& sum : sums) sum = kernel.nothing();
        for (; k + ways <= count; k += ways) {
          for (std::size_t way = 0; way < ways; ++way) visit(k + way, sums[way]);
        }
        for (const auto& sum : sums) own = kernel.merge(own, sum);
      }
    }
    for (; k < count; ++k) visit(k, own);
  }
};

}  // namespace sycl::detail
