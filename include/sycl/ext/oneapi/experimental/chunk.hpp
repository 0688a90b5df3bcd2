// Groups of a fixed number of neighbouring lanes.
#pragma once

#include <sycl/ext/oneapi/experimental/fragment.hpp>

namespace sycl::detail {

template <class Chunk, std::uint32_t Size, class ParentGroup>
COHORT_IN_KERNEL Chunk cut_into(const ParentGroup& parent, call_site site) {
  cohort::target::enter_collective(site);
  if (Size > group_access::team(parent).width()) {
    cohort::target::refuse(
        "a chunk is larger than its parent group: use a smaller chunk or a larger sub-group size");
  }
  if (cohort::target::is_checked() && parent.get_local_linear_range() % Size != 0) {
    cohort::target::reject(cohort::target::bad_argument::chunk_size, Size, parent.get_local_linear_range(),
                           site);
  }
  return factory::make<Chunk>(cohort::detail::lane_chunk<Size>{}, parent.get_local_linear_id() / Size,
                              parent.get_local_linear_range() / Size);
}

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <std::size_t ChunkSize, class ParentGroup>
class chunk : public sycl::detail::lane_group<cohort::detail::lane_chunk<ChunkSize>> {
  static_assert(ChunkSize != 0 && (ChunkSize & (ChunkSize - 1)) == 0,
                "a chunk's size must be a power of two");
  static_assert(ChunkSize <= 64, "a chunk cannot be larger than the largest sub-group, which has 64 lanes");
  using sycl::detail::lane_group<cohort::detail::lane_chunk<ChunkSize>>::lane_group;

 public:
  COHORT_IN_KERNEL operator fragment<ParentGroup>() const {
    return sycl::detail::factory::make<fragment<ParentGroup>>(
        cohort::detail::lane_set{sycl::detail::group_access::team(*this).members()},
        this->get_group_linear_id(), this->get_group_linear_range());
  }
};

template <std::size_t ChunkSize, class ParentGroup>
struct is_user_constructed_group<chunk<ChunkSize, ParentGroup>> : std::true_type {};

/// Cuts a sub-group or a chunk into runs of ChunkSize, which must divide its size. Synchronises `parent`.
template <std::size_t ChunkSize, sycl::detail::group_of_lanes ParentGroup>
COHORT_IN_KERNEL chunk<ChunkSize, ParentGroup> chunked_partition(
    ParentGroup parent, sycl::detail::call_site site = sycl::detail::call_site::current()) {
  static_assert(cohort::detail::dense_team<decltype(sycl::detail::group_access::team(parent))>,
                "only a sub-group or a chunk can be cut into chunks");
  sycl::detail::declare(parent, "chunked_partition", site);
  group_barrier(parent, ParentGroup::fence_scope, site);
  return sycl::detail::cut_into<chunk<ChunkSize, ParentGroup>, ChunkSize>(parent, site);
}

}  // namespace sycl::ext::oneapi::experimental

template <std::size_t ChunkSize, class ParentGroup>
struct sycl::is_group<sycl::ext::oneapi::experimental::chunk<ChunkSize, ParentGroup>> : std::true_type {};
