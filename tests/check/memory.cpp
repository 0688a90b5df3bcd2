// Memory that is touched in the wrong place, at the wrong time, by the wrong side, or before it is written.
#include <cstring>
#include <numeric>
#include <vector>

#include "check/corpus.hpp"

namespace corpus {
namespace {

// expect: out-of-bounds; work-item 36 of work-group 1; wrote 4 bytes at offset 400 of a device allocation of
// 400 bytes
CASE(range_rounded_up_over_usm) {
  int* const out = sycl::malloc_device<int>(100, q);  // <-
  q.parallel_for(groups(2, 64), [=](item it) {
     if (global(it) < (bug ? 101 : 100)) out[global(it)] = 1;  // <-
   }).wait();
  sycl::free(out, q);
}

// expect: out-of-bounds; read 4 bytes at offset -4 of a shared allocation
CASE(stencil_before_the_start) {
  int* const in = sycl::malloc_shared<int>(4096, q);  // <-
  std::iota(in, in + 4096, 0);
  q.parallel_for(4096, [=](std::size_t i) {
     if (bug || i != 0) data[i] = *(in + i - 1);  // <-
   }).wait();
  sycl::free(in, q);
}

// expect: out-of-bounds; wrote 4 bytes at offset 16384 of a device allocation of 16384 bytes
CASE(size_in_elements) {
  auto* const out = static_cast<int*>(sycl::malloc_device(bug ? 16384 : 16384 * sizeof(int), q));  // <-
  q.parallel_for(4097, [=](std::size_t i) { out[i] = 1; }).wait();                                 // <-
  sycl::free(out, q);
}

// expect: out-of-bounds; atomically; offset 64 of a host allocation of 64 bytes
CASE(bin_beyond_the_histogram) {
  int* const bins = sycl::aligned_alloc_host<int>(1024, 16, q);  // <-
  std::fill_n(bins, 16, 0);
  q.parallel_for(64, [=](std::size_t i) { ++atomic<>(bins[i % (bug ? 17 : 16)]); }).wait();  // <-
  sycl::free(bins, q);
}

// expect: out-of-bounds; offset 256 of local memory of 256 bytes
CASE(pointer_from_one_tile_into_the_next) {
  q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<int> first(64, h);  // <-
    const sycl::local_accessor<int> second(64, h);
    h.parallel_for(groups(2, 64), [=](item it) {
      second[local(it)] = 2;
      int* const tile = &first[0];
      tile[local(it) + (bug ? 1 : 0)] = 1;  // <-
    });
  });
}

// expect: out-of-bounds; offset 32 of local memory of 32 bytes
CASE(beyond_a_local_array) {
  q.parallel_for(groups(2, 9), [=](item it) {
    int* const tile = *sycl::ext::oneapi::group_local_memory<int[8]>(it.get_group());  // <-
    sycl::group_barrier(it.get_group());
    if (bug || local(it) < 8) tile[local(it)] = 1;  // <-
  });
}

// expect: out-of-bounds; offset 400 of a buffer of 400 bytes
CASE(pointer_beyond_a_buffer) {
  sycl::buffer<int> values(100);
  q.submit([&](sycl::handler& h) {
    const sycl::accessor out(values, h);                                              // <-
    h.parallel_for(bug ? 101 : 100, [=](std::size_t i) { *(out.begin() + i) = 1; });  // <-
  });
}

// expect: out-of-bounds; the host wrote 4 bytes at offset 40 of a shared allocation
CASE(host_beyond_shared_memory) {
  int* const values = sycl::malloc_shared<int>(10, q);  // <-
  values[bug ? 10 : 9] = 1;                             // <-
  sycl::free(values, q);
}

// expect: out-of-bounds; a copy wrote 1600 bytes at offset 0 of a device allocation of 400 bytes
CASE(copy_counted_in_bytes) {
  int* const to = sycl::malloc_device<int>(100, q);        // <-
  q.copy(data, to, bug ? 100 * sizeof(int) : 100).wait();  // <-
  sycl::free(to, q);
}

// expect: out-of-bounds; a copy read 1099511627776 bytes
CASE(copy_of_any_length) {
  int* const from = sycl::malloc_device<int>(100, q);  // <-
  std::vector<int> to(100);
  q.memcpy(to.data(), from, bug ? std::size_t{1} << 40 : 400).wait();  // <-
  sycl::free(from, q);
}

// expect: out-of-bounds; a fill wrote 400 bytes at offset 4 of
CASE(fill_from_an_offset) {
  int* const to = sycl::malloc_device<int>(100, q);  // <-
  q.fill(to + 1, 7, bug ? 100 : 99).wait();          // <-
  sycl::free(to, q);
}

// expect: use-after-free; of a device allocation
CASE(kernel_after_free) {
  int* const old = sycl::malloc_device<int>(100, q);  // <-
  sycl::free(old, q);                                 // <-
  int* const fresh = sycl::malloc_device<int>(100, q);
  q.parallel_for(100, [out = bug ? old : fresh](std::size_t i) { out[i] = 1; }).wait();  // <-
  sycl::free(fresh, q);
}

// expect: use-after-free; the host read 4 bytes
CASE(result_read_after_free) {
  int* const result = sycl::malloc_shared<int>(1, q);  // <-
  q.single_task([=] { *result = 1; }).wait();
  if (!bug) data[0] = *result;
  sycl::free(result, q);       // <-
  if (bug) data[0] = *result;  // <-
}

// expect: use-after-free; a copy read
CASE(copy_after_free) {
  int* const from = sycl::malloc_host<int>(100, q);  // <-
  if (bug) sycl::free(from, q);                      // <-
  q.copy(from, data, 100).wait();                    // <-
  if (!bug) sycl::free(from, q);
}

// expect: device-memory-on-host; the host read 4 bytes at offset 0 of a device allocation
CASE(result_read_in_place) {
  int* const result = sycl::malloc_device<int>(1, q);  // <-
  q.single_task([=] { *result = 1; }).wait();
  if (bug) data[0] = *result;  // <-
  q.copy(result, data, 1).wait();
  sycl::free(result, q);
}

// expect: device-memory-on-host; a host task wrote
CASE(plain_memcpy_to_the_device) {
  int* const to =
      sycl::malloc<int>(1000, q, bug ? sycl::usm::alloc::device : sycl::usm::alloc::shared);  // <-
  q.submit([&](sycl::handler& h) {
     h.host_task([=] { std::memcpy(to, data, 1000 * sizeof(int)); });  // <-
   }).wait();
  sycl::free(to, q);
}

// expect: host-memory-in-kernel; read 4 bytes at 0x
CASE(vector_in_a_kernel) {
  static constexpr int table[] = {2, 3, 5, 7};
  const std::vector<int> weights(100, 1);
  q.parallel_for(100, [=, in = bug ? weights.data() : data + 100](std::size_t i) {
     data[i] = in[i] * table[i % 4];  // <-
   }).wait();
}

struct solver {
  int factor;
  void scale(sycl::queue& q, int* data, bool bug) const {
    const int copy = factor;
    q.parallel_for(100, [=, this](std::size_t i) {
       data[i] *= bug ? factor : copy;  // <- member_through_this
     }).wait();
  }
};

// expect: host-memory-in-kernel
CASE(member_through_this) { solver{3}.scale(q, data, bug); }

// expect: other-context; of a device allocation
CASE(kernel_in_another_context) {
  const sycl::context other(q.get_device());
  const sycl::context used = bug ? other : q.get_context();
  int* const out = sycl::malloc_device<int>(100, q.get_device(), used);  // <-
  q.parallel_for(100, [=](std::size_t i) { out[i] = 1; }).wait();        // <-
  sycl::free(out, used);
}

// expect: other-context; sycl::free was given another context
CASE(free_in_another_context) {
  int* const memory = sycl::malloc_device<int>(100, q);                       // <-
  sycl::free(memory, bug ? sycl::context(q.get_device()) : q.get_context());  // <-
}

// expect: uninitialised; read it from 4 bytes at offset; of a device allocation of 400 bytes
CASE(sum_into_fresh_memory) {
  int* const sums = sycl::malloc_device<int>(100, q);  // <-
  if (!bug) q.fill(sums, 0, 100);
  q.parallel_for(100, [=](std::size_t i) {
     int sum = sums[i];                               // <-
     for (int k = 0; k < 3; ++k) sum += data[i + k];  // <-
     sums[i] = sum;
   }).wait();
  sycl::free(sums, q);
}

// expect: uninitialised; offset 396 of a device allocation
CASE(copy_too_short) {
  float* const in = sycl::malloc_device<float>(100, q);  // <-
  q.memcpy(in, data, (bug ? 99 : 100) * sizeof(float));
  q.parallel_for(100, [=](std::size_t i) { data[i] = static_cast<int>(sycl::exp(in[i])); }).wait();  // <-
  sycl::free(in, q);
}

// expect: uninitialised
CASE(counter_never_cleared) {
  int* const counter = sycl::malloc_device<int>(1, q);  // <-
  if (!bug) q.memset(counter, 0, sizeof(int));
  q.parallel_for(100, [=](std::size_t) { ++atomic<>(*counter); }).wait();  // <-
  sycl::free(counter, q);
}

// expect: uninitialised; offset 160 of local memory of 256 bytes
CASE(short_last_tile) {
  q.submit([&](sycl::handler& h) {
    const sycl::local_accessor<int> tile(64, h);  // <-
    h.parallel_for(groups(2, 64), [=](item it) {
      if (!bug || global(it) != 104) tile[local(it)] = 1;
      const int own = tile[local(it)];                                                  // <-
      data[global(it)] = sycl::reduce_over_group(it.get_group(), own, sycl::plus<>{});  // <-
    });
  });
}

// expect: uninitialised; of a buffer
CASE(buffer_without_contents) {
  sycl::buffer<int> flags(100);
  q.submit([&](sycl::handler& h) {
    const sycl::accessor out(flags, h, sycl::write_only, sycl::no_init);  // <-
    h.parallel_for(bug ? 50 : 100, [=](std::size_t i) { out[i] = 0; });
  });
  q.submit([&](sycl::handler& h) {
    const sycl::accessor in(flags, h, sycl::read_only);
    h.parallel_for(100, [=](std::size_t i) {
      if (in[i] != 0) data[i] = 1;  // <-
    });
  });
}

struct record {
  char tag;
  unsigned low : 3;
  unsigned high : 9;
  double value;
  int spare[5];
};

[[gnu::noinline]] int handed_on(int value) { return value; }

// The legal twin copies padding and unwritten members in every way, and uses only what has been written.
// expect: uninitialised; of local memory
CASE(member_that_was_only_copied) {
  record* const made = sycl::malloc_device<record>(64, q);
  record* const moved = sycl::malloc_device<record>(64, q);
  q.parallel_for(64, [=](std::size_t i) {
    made[i].tag = 1;
    made[i].low = 2;
    made[i].value = 3;
  });
  q.copy(made, moved, 64);
  q.submit([&](sycl::handler& h) {
     const sycl::local_accessor<record> tile(64, h);  // <-
     h.parallel_for(groups(1, 64), [=](item it) {
       tile[local(it)] = moved[local(it)];
       sycl::group_barrier(it.get_group());
       const record other = sycl::select_from_group(it.get_sub_group(), tile[63 - local(it)], 0);
       const int spare = handed_on(tile[local(it)].spare[2]);  // <-
       made[local(it)] = other;
       made[local(it)].spare[0] = sycl::permute_group_by_xor(it.get_sub_group(), spare, 1);
       data[local(it)] = other.tag + static_cast<int>(other.low + other.value);
       if (bug) data[local(it)] = 2 * spare;  // <-
     });
   }).wait();
  sycl::free(made, q);
  sycl::free(moved, q);
}

// expect: uninitialised; read it from 1 byte at offset 7
CASE(odd_byte) {
  auto* const bytes = sycl::malloc_device<unsigned char>(8, q);  // <-
  q.parallel_for(bug ? 7 : 8, [=](std::size_t i) { bytes[i] = 9; });
  q.parallel_for(8, [=](std::size_t i) { data[i] = bytes[i]; }).wait();  // <-
  sycl::free(bytes, q);
}

}  // namespace
}  // namespace corpus
