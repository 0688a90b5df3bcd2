// The base of the classes with reference semantics: copies share one object of the compiled runtime.
#pragma once

#include <functional>
#include <memory>

#include <sycl/detail/bases.hpp>
#include <sycl/detail/module.hpp>

// NOLINTBEGIN(bugprone-forward-declaration-namespace): each is named after its handle.
namespace cohort::runtime {
class command;
class device;
class queue;
struct context;
struct platform;
}  // namespace cohort::runtime
// NOLINTEND(bugprone-forward-declaration-namespace)

namespace sycl::detail {

/// The runtime's way between a handle and what it refers to.
struct handle_access {
  template <class Handle>
  static const auto& state(const Handle& handle) {
    return handle.state_;
  }
  template <class Handle, class State>
  static Handle wrap(State state) {
    return Handle(handle_access{}, std::move(state));
  }
};

namespace bases {

template <class Derived, class Pointer>
class handle {
 public:
  handle(handle_access, Pointer state) : state_(std::move(state)) {}
  friend bool operator==(const Derived& a, const Derived& b) { return a.state_ == b.state_; }

 protected:
  friend handle_access;
  Pointer state_;
};

}  // namespace bases

struct hash_handle {
  template <class Handle>
  std::size_t operator()(const Handle& handle) const {
    return std::hash<const void*>{}(std::to_address(handle_access::state(handle)));
  }
};

}  // namespace sycl::detail
