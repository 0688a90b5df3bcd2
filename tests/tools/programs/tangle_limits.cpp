// Tangles where no mask can be carried, which must still be groups that work. Then two accesses with a vote
// of the plugin's between them, which race, and two with a tangle between them, which do not.
#include <cstdio>
#include <string_view>
#include <sycl/sycl.hpp>

namespace {

bool is_sound(sycl::sub_group lanes) {
  const auto here = sycl::ext::oneapi::experimental::entangle(lanes);
  return sycl::reduce_over_group(here, 1U, sycl::plus<>{}) == here.get_local_linear_range();
}

bool into_loop(sycl::sub_group lanes) {
  bool sound = true;
  unsigned turn = 0;
  if (lanes.get_local_linear_id() % 2 == 0) goto middle;
  for (; turn < 3; ++turn) {
    sound &= is_sound(lanes);
  middle:
    sound &= is_sound(lanes);
  }
  return sound;
}

struct refusal {};

bool catching(sycl::sub_group lanes) {
  try {
    if (lanes.get_local_linear_id() % 3 == 0) throw refusal{};
    if (!is_sound(lanes)) return false;
  } catch (const refusal&) {  // NOLINT(bugprone-empty-catch)
  }
  return is_sound(lanes);
}

}  // namespace

SYCL_EXTERNAL bool for_other_files(sycl::sub_group lanes) { return is_sound(lanes); }

int main(int argc, char** argv) {
  const bool races = argc > 1 && std::string_view(argv[1]) == "race";
  sycl::queue queue;
  int* const out = sycl::malloc_shared<int>(33, queue);
  queue
      .parallel_for(sycl::nd_range<1>{32, 32},
                    [=](sycl::nd_item<1> item) {
                      const sycl::sub_group lanes = item.get_sub_group();
                      const unsigned lane = lanes.get_local_linear_id();
                      if (lane == 0) out[32] = 1;
                      if (lane != 1 || !races) is_sound(lanes);
                      out[lane] = out[32];
                      if (lane % 5 != 0) out[lane] = into_loop(lanes) && catching(lanes);
                      out[lane] &= static_cast<int>(is_sound(lanes));
                    })
      .wait_and_throw();
  int sound = 0;
  for (int lane = 0; lane < 32; ++lane) sound += out[lane];
  std::printf("%d sound\n", sound);
  sycl::free(out, queue);
}
