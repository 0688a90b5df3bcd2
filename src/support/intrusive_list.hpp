// A list whose members hold their own links, so that joining it allocates nothing.
#pragma once

#include <cstddef>
#include <utility>

#include "support/assert.hpp"

namespace cohort::inline support {

template <class T>
struct list_links {
  T* older = nullptr;
  T* newer = nullptr;
};

template <class T, list_links<T> T::* Links>
struct intrusive_list {
  void push_back(T& member) {
    T* const older = std::exchange(newest, &member);
    member.*Links = {older, nullptr};
    (older != nullptr ? (older->*Links).newer : oldest) = &member;
    ++size;
  }

  void erase(T& member) {
    const auto [older, newer] = member.*Links;
    T*& from_older = older != nullptr ? (older->*Links).newer : oldest;
    COHORT_ASSERT(from_older == &member, "only a member of a list leaves it");
    from_older = newer;
    (newer != nullptr ? (newer->*Links).older : newest) = older;
    --size;
  }

  /// Oldest first. `visit` may move its argument to another list.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (T* each = oldest; each != nullptr;) visit(*std::exchange(each, (each->*Links).newer));
  }

  T* oldest = nullptr;
  T* newest = nullptr;
  std::size_t size = 0;
};

}  // namespace cohort::inline support
