// The arguments of an accessor's subscripts. operator[] can have no default argument for the caller's line,
// but a converting constructor can.
#pragma once

#include <cohort/target/target.hpp>
#include <sycl/id.hpp>

namespace sycl::detail {

using cohort::target::call_site;

/// One of the indices of `accessor[i][j]`.
struct located_index {
  template <class Index>
    requires std::is_convertible_v<const Index&, std::size_t>
  COHORT_PRIMITIVE located_index(const Index& index, call_site place = call_site::current())
      : value(static_cast<std::size_t>(index)), site(place) {}

  std::size_t value;
  call_site site;
};

template <int Rank>
struct located_id {
  template <class Index>
    requires(Rank > 1 && std::is_convertible_v<const Index&, id<Rank>>)
  COHORT_PRIMITIVE located_id(const Index& index, call_site place = call_site::current())
      : value(index), site(place) {}
  template <class Index>
    requires(Rank == 1 &&
             (std::is_convertible_v<const Index&, std::size_t> || std::is_convertible_v<const Index&, id<1>>))
  COHORT_PRIMITIVE located_id(const Index& index, call_site place = call_site::current()) : site(place) {
    if constexpr (std::is_convertible_v<const Index&, std::size_t>) {
      value[0] = static_cast<std::size_t>(index);
    } else {
      value = index;
    }
  }

  /// For a class whose conversion is not const.
  template <class Index>
    requires(std::is_convertible_v<Index, id<Rank>> &&
             !std::is_convertible_v<const std::decay_t<Index>&, id<Rank>>)
  COHORT_PRIMITIVE located_id(Index&& index, call_site place = call_site::current()) : site(place) {
    value = static_cast<Index&&>(index);
  }

  // For a list in braces.
  COHORT_PRIMITIVE located_id(std::size_t i, std::size_t j, call_site place = call_site::current())
    requires(Rank == 2)
      : value(i, j), site(place) {}
  COHORT_PRIMITIVE located_id(std::size_t i, std::size_t j, std::size_t k,
                              call_site place = call_site::current())
    requires(Rank == 3)
      : value(i, j, k), site(place) {}

  id<Rank> value;
  call_site site;
};

}  // namespace sycl::detail
