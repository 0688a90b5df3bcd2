// A launch that outlasts the race detector's clock. It is too slow for every build of the corpus.
#include "check/corpus.hpp"

namespace corpus {
namespace {

/// The ids of this launch leave the clock 22 bits. A race comes before it runs out, and an ordered access
/// after.
CASE(too_many_synchronisations) {
  q.parallel_for(groups(1 << 13, 513), [=](item it) {
    if (group(it) != 0) return;
    if (bug && local(it) < 2) data[0] = 1;
    for (int turn = 0; local(it) == 0 && turn < (bug ? 1 << 22 : 1 << 21); ++turn)
      sycl::atomic_fence(memory_order::release, memory_scope::work_item);
    data[1 + local(it)] = 1;
    sycl::group_barrier(it.get_group());
    data[513 - local(it)] = 2;
  });
}

}  // namespace
}  // namespace corpus
