// Misuses of collectives. Sub-groups have 32 lanes.
#include <cohort/partition.hpp>

#include "check/corpus.hpp"

namespace corpus {
namespace {

// expect: skipped-collective; work-group: 1 of 2; work-items 0-35 called group_barrier; work-items 36-63
// returned
CASE(return_before_barrier) {
  q.parallel_for(groups(2, 64), [=](item it) {
    if (bug && global(it) >= 100) return;
    sycl::group_barrier(it.get_group());  // <-
    if (global(it) < 100) data[global(it)] = 1;
  });
}

// expect: skipped-collective; work-group: 0 of 500; found 500 times; work-items 0-15 called; 16-63 returned
CASE(barrier_in_branch) {
  q.parallel_for(groups(500, 64), [=](item it) {
    if ((bug ? local(it) : group(it)) < 16) it.barrier();  // <-
  });
}

// expect: skipped-collective; work-items 0-3 called group_barrier; work-items 4-7 returned
CASE(barrier_in_uneven_loop) {
  q.parallel_for(groups(1, 8), [=](item it) {
    for (int i = bug ? local(it) : 0; i < 20; i += 8) sycl::group_barrier(it.get_group());  // <-
  });
}

// expect: skipped-collective; lanes 0-15 of sub-group 1 called select_from_group; lanes 16-31 of sub-group 1
// returned
CASE(shuffle_from_returned_lane) {
  q.parallel_for(groups(1, 64), [=](item it) {
    if (local(it) >= (bug ? 48 : 32)) return;
    data[global(it)] = sycl::select_from_group(it.get_sub_group(), local(it), 31);  // <-
  });
}

// expect: skipped-collective; lanes 0-4, 6-31 of sub-group 0 called reduce_over_group; lane 5 of sub-group 0
// returned
CASE(reduce_where_a_ballot_would_do) {
  q.parallel_for(groups(1, 32), [=](item it) {
    if (local(it) == 5) return;
    const sycl::sub_group lanes = it.get_sub_group();
    if (bug) data[local(it)] = sycl::reduce_over_group(lanes, 1, sycl::plus<>{});  // <-
    if (!bug) data[local(it)] = static_cast<int>(sycl::ext::oneapi::group_ballot(lanes, true).count());
  });
}

// expect: skipped-collective; called inclusive_scan_over_group; lane 3 of sub-group 0 returned
CASE(member_leaves_fragment) {
  q.parallel_for(groups(1, 32), [=](item it) {
    const auto part = exp::binary_partition(it.get_sub_group(), local(it) % 2 == 1);
    if (bug ? local(it) == 3 : local(it) % 2 == 1) return;
    data[local(it)] = sycl::inclusive_scan_over_group(part, 1, sycl::plus<>{});  // <-
  });
}

// expect: skipped-collective; lanes 8-13 of sub-group 0 called any_of_group; lanes 14-15 of sub-group 0
// returned
CASE(member_leaves_chunk) {
  q.parallel_for(groups(1, 32), [=](item it) {
    const auto eight = exp::chunked_partition<8>(it.get_sub_group());
    if (local(it) >= (bug ? 14 : 16)) return;
    data[local(it)] = sycl::any_of_group(eight, true);  // <-
  });
}

// expect: skipped-collective; work-group: 2 of 3; work-item 7 returned
CASE(item_skips_root_barrier) {
  q.parallel_for(groups(3, 8), root_sync, [=](item it) {
    if (bug && global(it) == 23) return;
    sycl::group_barrier(it.ext_oneapi_get_root_group());  // <-
  });
}

// expect: different-call-sites; work-items 0-15 called group_barrier; work-items 16-63 called group_barrier
CASE(barrier_in_both_arms) {
  q.parallel_for(groups(2, 64), [=](item it) {
    if ((bug ? local(it) / 16 : group(it)) == 0) {
      data[global(it)] = 1;
      sycl::group_barrier(it.get_group());  // <-
    } else {
      sycl::group_barrier(it.get_group());  // <-
    }
  });
}

// expect: different-call-sites; lanes 0-7 of sub-group 0 called reduce_over_group; lanes 8-31 of sub-group 0
// called
CASE(reduce_in_both_arms) {
  q.parallel_for(groups(1, 64), [=](item it) {
    const sycl::sub_group lanes = it.get_sub_group();
    if (local(it) < (bug ? 8 : 32)) {
      data[local(it)] = sycl::reduce_over_group(lanes, 1, sycl::plus<>{});  // <-
    } else {
      data[local(it)] = sycl::reduce_over_group(lanes, 2, sycl::plus<>{});  // <-
    }
  });
}

// expect: different-call-sites; work-group 0 called group_barrier; work-group 1 called group_barrier
CASE(root_barrier_in_both_arms) {
  q.parallel_for(groups(2, 8), root_sync, [=](item it) {
    if (bug && group(it) == 1) {
      data[global(it)] = 1;
      sycl::group_barrier(it.ext_oneapi_get_root_group());  // <-
    } else {
      sycl::group_barrier(it.ext_oneapi_get_root_group());  // <-
    }
  });
}

// expect: mismatched-collective; lanes 0-15 of sub-group 0 wait in reduce_over_group of int; wait in
// inclusive_scan_over_group
CASE(reduce_meets_scan) {
  q.parallel_for(groups(1, 64), [=](item it) {
    const sycl::sub_group lanes = it.get_sub_group();
    if (local(it) < (bug ? 16 : 32)) {
      data[local(it)] = sycl::reduce_over_group(lanes, 1, sycl::plus<>{});  // <-
    } else {
      data[local(it)] = sycl::inclusive_scan_over_group(lanes, 1, sycl::plus<>{});  // <-
    }
  });
}

template <class T>
int sum_of_ones(item it) {
  const T sum = sycl::reduce_over_group(it.get_group(), T{1}, sycl::plus<>{});  // <- sum_of_two_types
  return static_cast<int>(sum);
}

// expect: mismatched-collective; work-items 0-19 wait in reduce_over_group of int; work-items 20-39 wait in
// reduce_over_group of double
CASE(sum_of_two_types) {
  q.parallel_for(groups(1, 40), [=](item it) {
    data[local(it)] = local(it) < (bug ? 20 : 40) ? sum_of_ones<int>(it) : sum_of_ones<double>(it);
  });
}

// expect: mismatched-collective; lanes 0-15 of sub-group 0 called warp::all; lanes 16-31 of sub-group 0
// called warp::any
CASE(all_meets_any) {
  q.parallel_for(groups(1, 32), [=](item it) {
    if (local(it) < 16) {
      data[local(it)] = warp::all_sync(warp::full_mask, 1);  // <-
    } else if (bug) {
      data[local(it)] = warp::any_sync(warp::full_mask, 1);  // <-
    } else {
      data[local(it)] =
          warp::all_sync(warp::full_mask, 0);  // CUDA lets the same operation meet from two places.
    }
  });
}

// expect: mismatched-collective; warp::shfl of short; warp::shfl of int
CASE(shuffles_of_two_sizes) {
  q.parallel_for(groups(1, 32), [=](item it) {
    if (local(it) < 16) {
      data[local(it)] = warp::shfl_sync(bug ? warp::full_mask : 0xFFFF, short{1}, 0);  // <-
    } else {
      data[local(it)] = warp::shfl_sync(bug ? warp::full_mask : 0xFFFF0000, 1, 16);  // <-
    }
  });
}

// expect: mismatched-collective; work-item 0 waits in any_of_group; work-items 1-63 wait in group_barrier
CASE(vote_meets_barrier) {
  q.parallel_for(groups(1, 64), [=](item it) {
    if (!bug || local(it) == 0) data[local(it)] = sycl::any_of_group(it.get_group(), true);  // <-
    sycl::group_barrier(it.get_group());                                                     // <-
  });
}

// expect: non-uniform-argument; lanes 0-15 of sub-group 0 called shift_group_left with delta = 1; with delta
// = 2
CASE(delta_differs) {
  q.parallel_for(groups(1, 64), [=](item it) {
    const auto delta = static_cast<unsigned>(1 + local(it) / (bug ? 16 : 32));
    data[local(it)] = sycl::shift_group_left(it.get_sub_group(), 1, delta);  // <-
  });
}

// expect: non-uniform-argument; called permute_group_by_xor with mask = 31; more such lines
CASE(xor_mask_differs) {
  q.parallel_for(groups(1, 32), [=](item it) {
    const auto mask = static_cast<unsigned>(bug ? 31 - local(it) : 31);
    data[local(it)] = sycl::permute_group_by_xor(it.get_sub_group(), 1, mask);  // <-
  });
}

// expect: non-uniform-argument; work-items 0-31 called group_broadcast with source = 0; work-items 32-63
// called
CASE(broadcast_source_differs) {
  q.parallel_for(groups(2, 64), [=](item it) {
    const auto source = static_cast<std::size_t>(bug ? local(it) / 32 : group(it));
    data[global(it)] = sycl::group_broadcast(it.get_group(), local(it), source);  // <-
  });
}

// expect: non-uniform-argument; work-item 0 called exclusive_scan_over_group with init = 2.5; with init = 0
CASE(init_only_in_leader) {
  q.parallel_for(groups(1, 64), [=](item it) {
    const float init = bug && local(it) != 0 ? 0.F : 2.5F;
    const float sum = sycl::exclusive_scan_over_group(it.get_group(), 1.F, init, sycl::plus<>{});  // <-
    data[local(it)] = static_cast<int>(sum);
  });
}

// expect: non-uniform-argument; a value of init
CASE(vector_init_differs) {
  q.parallel_for(groups(1, 2), [=](item it) {
    const sycl::int3 init(0, 0, bug ? local(it) : 1);
    data[local(it)] = sycl::reduce_over_group(it.get_group(), sycl::int3(1), init, sycl::plus<>{})[2];  // <-
  });
}

// expect: non-uniform-argument; work-items 0-31 called joint_reduce with first = 0x; last - first = 100
CASE(joint_range_differs) {
  q.parallel_for(groups(2, 64), [=](item it) {
    const int* const row = data + 100 * (bug ? local(it) / 32 : group(it));
    data[1000 + global(it)] = sycl::joint_reduce(it.get_group(), row, row + 100, sycl::plus<>{});  // <-
  });
}

// expect: non-uniform-argument; work-group 0 called group_broadcast with source = 0; with source = 1
CASE(root_source_differs) {
  q.parallel_for(groups(2, 4), root_sync, [=](item it) {
    const auto source = static_cast<std::size_t>(bug ? group(it) : 1);
    data[global(it)] = sycl::group_broadcast(it.ext_oneapi_get_root_group(), 1, source);  // <-
  });
}

// expect: not-a-member; lane 16 of sub-group 0 called warp::ballot; mask 0xffff holds only lanes 0-15
CASE(mask_omits_caller) {
  q.parallel_for(groups(1, 32), [=](item it) {
    if (local(it) < (bug ? 17 : 16)) data[local(it)] = warp::ballot_sync(0xFFFF, 1) != 0;  // <-
  });
}

// expect: not-a-member; lane 31 of sub-group 0 called group_barrier; holds only lanes 0-30
CASE(borrowed_fragment) {
  q.parallel_for(groups(1, 32), [=](item it) {
    const auto own = exp::binary_partition(it.get_sub_group(), local(it) < 31);
    const auto leaders = sycl::group_broadcast(it.get_sub_group(), own);
    sycl::group_barrier(bug ? leaders : own);  // <-
  });
}

// expect: chunk-size; of sub-group 1 cut a parent of 10 lanes into chunks of 4
CASE(chunk_of_short_sub_group) {
  q.parallel_for(groups(1, bug ? 42 : 40), [=](item it) {
    data[local(it)] = exp::chunked_partition<4>(it.get_sub_group()).leader();  // <-
  });
}

// expect: refused-call; a chunk is larger than its parent
CASE(chunk_larger_than_parent) {
  q.parallel_for(groups(1, 64), [=](item it) {
    if (bug) data[local(it)] = exp::get_fixed_size_group<64>(it.get_sub_group()).leader();  // <-
    if (!bug) data[local(it)] = exp::get_fixed_size_group<32>(it.get_sub_group()).leader();
  });
}

// expect: broadcast-source; named rank 31 in a group of 8
CASE(broadcast_from_missing_lane) {
  q.parallel_for(groups(1, 40), [=](item it) {
    const sycl::sub_group lanes = it.get_sub_group();
    data[local(it)] = sycl::group_broadcast(lanes, 1, bug ? 31 : lanes.get_local_linear_range() - 1);  // <-
  });
}

// expect: warp-width; passed a width of 12
CASE(width_of_twelve) {
  q.parallel_for(groups(1, 32), [=](item it) {
    data[local(it)] = warp::shfl_down(1, 1, bug ? 12 : 16);  // <-
  });
}

// expect: deadlock; lanes 0-1 of sub-group 0 wait; for lanes 2-31; work-items 2-63 wait; for work-items 0-1
CASE(lanes_and_group_wait_for_each_other) {
  q.parallel_for(groups(1, 64), [=](item it) {
    if (local(it) < (bug ? 2 : 32)) sycl::group_barrier(it.get_sub_group());  // <-
    sycl::group_barrier(it.get_group());                                      // <-
  });
}

// expect: divergent-shuffle; lanes 0-15 of sub-group 0 wait in shift_group_left of int for lanes 16-31;
// work-items 16-31 wait in group_barrier
CASE(shuffle_in_uneven_loop) {
  q.parallel_for(groups(1, 32), [=](item it) {
    for (int i = local(it) / 4; i < (bug ? 20 : 24); i += 8)
      data[local(it)] += sycl::shift_group_left(it.get_sub_group(), i);  // <-
    sycl::group_barrier(it.get_group());                                 // <-
  });
}

// expect: deadlock; lanes 0-15 of sub-group 0 wait; for lane 16; lanes 16-31 of sub-group 0 wait; for lane 15
CASE(masks_overlap) {
  q.parallel_for(groups(1, 32), [=](item it) {
    if (local(it) < 16) warp::sync(bug ? 0x1FFFF : 0xFFFF);          // <-
    if (local(it) >= 16) warp::sync(bug ? 0xFFFF8000 : 0xFFFF0000);  // <-
  });
}

// expect: root-barrier-skipped; work-group 0 waits at root barrier number 2; work-group 1 returned
CASE(group_skips_root_barrier) {
  q.parallel_for(groups(2, 8), root_sync, [=](item it) {
    sycl::group_barrier(it.ext_oneapi_get_root_group());
    if (!bug || group(it) == 0) sycl::group_barrier(it.ext_oneapi_get_root_group());  // <-
  });
}

// expect: split-barrier-order; arrives again
CASE(barrier_between_arrive_and_wait) {
  q.parallel_for(groups(2, 8), root_sync, [=](item it) {
    const auto root = it.ext_oneapi_get_root_group();
    const cohort::arrival ticket = cohort::arrive(root);
    if (bug) sycl::group_barrier(root);  // <-
    if (!bug) sycl::group_barrier(it.get_group());
    cohort::wait(root, ticket);
  });
}

// expect: no-root-sync; Pass properties{use_root_sync}
CASE(root_barrier_without_property) {
  const auto kernel = [](item it) { sycl::group_barrier(it.ext_oneapi_get_root_group()); };  // <-
  bug ? q.parallel_for(groups(2, 8), kernel) : q.parallel_for(groups(2, 8), root_sync, kernel);
}

// expect: endless-spin; reads 0 from; changing nothing: work-item 0; work-items 1-63 wait in group_barrier
CASE(flag_set_after_barrier) {
  q.parallel_for(groups(1, 64), [=](item it) {
    const atomic<> flag(*data);
    if (!bug && local(it) == 63) flag.store(1);
    for (bool waits = local(it) == 0; waits;) waits = flag.load() == 0;  // <-
    sycl::group_barrier(it.get_group());                                 // <-
    if (local(it) == 63) flag.store(1);
  });
}

// expect: endless-spin; reads 0 from
CASE(wait_for_group_that_is_not_resident) {
  const auto kernel = [=](item it) {
    atomic<>(data[group(it)]).store(1);
    for (int other = 0; other < 5000 && group(it) < 5000; other += 500) {
      for (bool waits = true; waits;) waits = atomic<>(data[other]) == 0;  // <-
    }
  };
  bug ? q.parallel_for(groups(5000, 1), kernel) : q.parallel_for(groups(5000, 1), root_sync, kernel);
}

// expect: endless-spin; reads 1 from
CASE(lock_never_released) {
  q.parallel_for(groups(3, 8), [=](item it) {
    const atomic<memory_order::acq_rel> lock(*data);
    for (volatile int tries = 1; lock.exchange(1) != 0;) tries = tries + 1;  // <-
    ++data[1];
    if (!bug || local(it) != 2) lock.store(0);
  });
}

// Nothing but the ways that their lanes take keeps these two from running as vector code.

// expect: different-call-sites
CASE(same_reduction_on_both_ways) {
  if (!bug) {
    q.parallel_for(groups(2, 64), [=](item it) {
      data[global(it)] = sycl::reduce_over_group(it.get_sub_group(), 1, sycl::plus<>{});
    });
    return;
  }
  q.parallel_for(groups(2, 64), [=](item it) {
    if (local(it) % 2 == 0) {
      data[global(it)] = sycl::reduce_over_group(it.get_sub_group(), 1, sycl::plus<>{});  // <-
    } else {
      data[global(it)] = sycl::reduce_over_group(it.get_sub_group(), 1, sycl::plus<>{});  // <-
    }
  });
}

// expect: skipped-collective
CASE(scan_under_a_guard) {
  q.parallel_for(groups(2, 64), [=, count = bug ? 100 : 128](item it) {
    if (global(it) >= count) return;
    data[global(it)] = sycl::inclusive_scan_over_group(it.get_sub_group(), 1, sycl::plus<>{});  // <-
  });
}

}  // namespace
}  // namespace corpus
