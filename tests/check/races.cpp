// Data races. Sub-groups have 32 lanes.
#include <cstring>

#include "check/corpus.hpp"

namespace corpus {
namespace {

// expect: data-race; of local memory; wrote; read
CASE(missing_barrier) {
  with_tile(q, groups(4, 64), [=](item it, auto tile) {
    tile[local(it)] = global(it);  // <-
    if (!bug) sycl::group_barrier(it.get_group());
    data[global(it)] = tile[63 - local(it)];  // <-
  });
}

// expect: data-race; wrote; read
CASE(missing_barrier_on_declared_memory) {
  q.parallel_for(groups(4, 64), [=](item it) {
#ifdef SYCL_EXT_ONEAPI_WORK_GROUP_STATIC
    exp::work_group_static<int[64]> tile;
#else
    auto& tile = *sycl::ext::oneapi::group_local_memory_for_overwrite<int[64]>(it.get_group());
#endif
    tile[local(it)] = global(it);  // <-
    if (!bug) sycl::group_barrier(it.get_group());
    data[global(it)] = tile[63 - local(it)];  // <-
  });
}

// expect: data-race; of local memory
CASE(tile_refilled_too_soon) {
  with_tile(q, groups(2, 64), [=](item it, auto tile) {
    for (int round = 0; round < 2; ++round) {
      tile[local(it)] = round;  // <-
      sycl::group_barrier(it.get_group());
      data[global(it)] += tile[0];  // <-
      if (!bug) sycl::group_barrier(it.get_group());
    }
  });
}

// expect: data-race; of sub-group 0; of local memory
CASE(lanes_assumed_in_step) {
  with_tile(q, groups(1, 32), [=](item it, auto tile) {
    tile[local(it)] = 1;
    sycl::group_barrier(it.get_group());
    for (int half = 16; half != 0; half /= 2) {
      if (local(it) < half) tile[local(it)] += tile[local(it) + half];  // <-
      if (!bug) sycl::group_barrier(it.get_sub_group());
    }
  });
}

// expect: data-race; of sub-group 0; of sub-group 1
CASE(sub_group_barrier_too_narrow) {
  with_tile(q, groups(1, 64), [=](item it, auto tile) {
    tile[local(it)] = 1;  // <-
    sycl::group_barrier(it.get_sub_group());
    data[local(it)] = tile[local(it) ^ (bug ? 32 : 16)];  // <-
  });
}

// expect: data-race
CASE(chunk_barrier_too_narrow) {
  with_tile(q, groups(1, 32), [=](item it, auto tile) {
    const auto eight = exp::chunked_partition<8>(it.get_sub_group());
    tile[local(it)] = 1;  // <-
    sycl::group_barrier(eight);
    data[local(it)] = tile[local(it) ^ (bug ? 8 : 4)];  // <-
  });
}

// expect: data-race; lane 0 of sub-group 0; lane 2 of sub-group 0
CASE(order_passes_through_a_third_lane) {
  q.parallel_for(groups(1, 3), [=](item it) {
    if (local(it) == 0) *data = 1;  // <-
    if (bug && local(it) != 0) warp::sync(0b110);
    if (local(it) != 2) warp::sync(0b011);
    if (!bug && local(it) != 0) warp::sync(0b110);
    if (local(it) == 2) data[1] = *data;  // <-
  });
}

// expect: data-race
CASE(warp_vote_orders_nothing) {
  with_tile(q, groups(1, 32), [=](item it, auto tile) {
    tile[local(it)] = 1;  // <-
    const bool all =
        bug ? warp::all_sync(warp::full_mask, 1) != 0 : sycl::all_of_group(it.get_sub_group(), true);
    if (all) data[local(it)] = tile[local(it) ^ 1];  // <-
  });
}

// expect: data-race; of work-group 0; of work-group 1
CASE(group_barrier_too_narrow) {
  q.parallel_for(groups(2, 8), root_sync, [=](item it) {
    data[global(it)] = 1;  // <-
    bug ? sycl::group_barrier(it.get_group()) : sycl::group_barrier(it.ext_oneapi_get_root_group());
    data[100 + global(it)] = data[15 - global(it)];  // <-
  });
}

// expect: data-race
CASE(write_between_arrive_and_wait) {
  q.parallel_for(groups(2, 8), root_sync, [=](item it) {
    if (!bug) data[global(it)] = 1;
    const cohort::arrival ticket = cohort::arrive(it.ext_oneapi_get_root_group());
    if (bug) data[global(it)] = 2;  // <-
    cohort::wait(it.ext_oneapi_get_root_group(), ticket);
    data[100 + global(it)] = data[15 - global(it)];  // <-
  });
}

// expect: data-race; 4 bytes at 0x
CASE(plain_histogram) {
  q.parallel_for(1000, [=](sycl::id<1> i) {
    if (bug) ++data[i % 10];  // <-
    if (!bug) ++atomic<>(data[i % 10]);
  });
}

// expect: data-race
CASE(stencil_in_place) {
  q.parallel_for(1000, [=](sycl::id<1> i) {
    const int sum = data[i] + data[i + 1];  // <-
    data[i + (bug ? 0 : 2000)] = sum;       // <-
  });
}

// expect: data-race; 1 byte at
CASE(bytes_overlap) {
  q.parallel_for(1000, [=](sycl::id<1> i) {
    reinterpret_cast<unsigned char*>(data)[bug ? i / 2 : i] = 1;  // <-
  });
}

// expect: data-race
CASE(word_read_over_a_byte) {
  q.parallel_for(2, [=](sycl::id<1> i) {
    if (i == 0) reinterpret_cast<unsigned char*>(data)[bug ? 3 : 4] = 1;  // <-
    if (i == 1) data[10] = data[0];                                       // <-
  });
}

// expect: data-race; wrote
CASE(copies_overlap) {
  q.parallel_for(8, [=](sycl::id<1> i) {
    std::memcpy(data + 100 * i, data + 5000, bug ? 404 : 400);  // <-
  });
}

// expect: data-race; atomically at scope device
CASE(plain_read_of_an_atomic) {
  q.parallel_for(groups(1, 64), [=](item it) {
    atomic<>(*data).fetch_add(1);  // <-
    if (!bug) sycl::group_barrier(it.get_group());
    if (local(it) == 0) data[1] = *data;  // <-
  });
}

// expect: narrow-scope; atomically at scope work_group
CASE(counter_scope_too_narrow) {
  q.parallel_for(groups(4, 8), [=](item it) {
    atomic<memory_order::relaxed, memory_scope::work_group>(data[bug ? 0 : group(it)]).fetch_add(1);  // <-
  });
}

// expect: narrow-scope; atomically at scope sub_group
CASE(counter_scope_of_a_sub_group) {
  q.parallel_for(groups(1, bug ? 33 : 32), [=](item) {
    atomic<memory_order::relaxed, memory_scope::sub_group>(*data).fetch_add(1);  // <-
  });
}

// expect: data-race; of work-group 0; of work-group 1
CASE(message_by_relaxed_flag) {
  q.parallel_for(groups(2, 1), root_sync, [=](item it) {
    const atomic<> flag(*data);
    if (group(it) == 1) {
      data[1] = 7;  // <-
      flag.store(1, bug ? memory_order::relaxed : memory_order::release);
    } else {
      while (flag.load(memory_order::acquire) == 0) {
      }
      data[2] = data[1];  // <-
    }
  });
}

// expect: data-race
CASE(fence_scope_too_narrow) {
  q.parallel_for(groups(2, 1), root_sync, [=](item it) {
    const atomic<> flag(*data);
    if (group(it) == 1) {
      data[1] = 7;  // <-
      sycl::atomic_fence(memory_order::release, bug ? memory_scope::work_group : memory_scope::device);
      flag.store(1);
    } else {
      while (flag.load() == 0) {
      }
      sycl::atomic_fence(memory_order::acquire, memory_scope::device);
      data[2] = data[1];  // <-
    }
  });
}

// expect: data-race
CASE(last_group_sums_too_soon) {
  q.parallel_for(groups(20, 64), [=](item it) {
    data[100 + global(it)] = 1;  // <-
    if (!bug) sycl::group_barrier(it.get_group());
    const bool is_last = local(it) == 0 && atomic<memory_order::acq_rel>(*data).fetch_add(1) == 19;
    if (!sycl::any_of_group(it.get_group(), is_last)) return;
    for (int i = local(it); i < 20 * 64; i += 64) data[1 + local(it)] += data[100 + i];  // <-
  });
}

// expect: data-race
CASE(barrier_fence_too_narrow) {
  q.parallel_for(groups(2, 64), root_sync, [=](item it) {
    const memory_scope scope = bug ? memory_scope::work_group : memory_scope::device;
    data[100 + global(it)] = 1;  // <-
    sycl::group_barrier(it.get_group(), scope);
    if (local(it) == 0) ++atomic<>(*data);
    while (local(it) == 0 && atomic<>(*data) != 2) {
    }
    sycl::group_barrier(it.get_group(), scope);
    data[1000 + global(it)] = data[100 + (global(it) ^ 64)];  // <-
  });
}

// expect: data-race
CASE(lock_without_acquire) {
  q.parallel_for(groups(50, 40), [=](item) {
    const atomic<> lock(*data);
    while (lock.exchange(1, bug ? memory_order::relaxed : memory_order::acquire) != 0) {
    }
    ++data[1];  // <-
    lock.store(0, memory_order::release);
  });
}

// expect: data-race; wrote
CASE(store_in_a_library_function) {
  q.parallel_for(groups(2, 32), [=](item it) {
    exp::group_store(it.get_group(), 1, data + 32 * group(it));
    exp::group_store(it.get_group(), 2, data + 100 + (bug ? 16 : 32) * group(it));  // <-
  });
}

/// Accesses to fresh memory are recorded in blocks. Only the last word of one of those is shared here.
// expect: data-race; work-item 31 of work-group 0; work-item 1 of work-group 0
CASE(last_word_of_a_fresh_block) {
  q.parallel_for(groups(1, 64), [=](item it) {
    using pair [[gnu::may_alias]] = long long;
    if (local(it) == 1) data[bug ? 63 : 3] = 1;    // <-
    reinterpret_cast<pair*>(data)[local(it)] = 2;  // <-
    data[2048 + local(it)] = data[2 * local(it) + (local(it) == 31 ? 0 : 1)];
  });
}

int from_a_static() {
  static const int value = std::rand();
  return value;
}

// expect: data-race
CASE(same_value_from_everyone) {
  q.parallel_for(groups(8, 8), [=](item it) {
    data[bug ? 0 : global(it)] = from_a_static();  // <-
  });
}

}  // namespace
}  // namespace corpus
