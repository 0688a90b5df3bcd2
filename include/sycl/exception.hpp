#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

#include <sycl/detail/index_array.hpp>

namespace sycl {

class context;

enum class errc : int {
  success = 0,
  runtime,
  kernel,
  accessor,
  nd_range,
  event,
  kernel_argument,
  build,
  invalid,
  memory_allocation,
  platform,
  profiling,
  feature_not_supported,
  kernel_not_supported,
  backend_mismatch,
};

const std::error_category& sycl_category() noexcept;
std::error_code make_error_code(errc code) noexcept;

class exception : public virtual std::exception {
 public:
  exception(std::error_code code, const std::string& what);
  exception(std::error_code code, const char* what);
  exception(std::error_code code);
  exception(int value, const std::error_category& category, const std::string& what);
  exception(int value, const std::error_category& category, const char* what);
  exception(int value, const std::error_category& category);
  exception(context origin, std::error_code code, const std::string& what);
  exception(context origin, std::error_code code, const char* what);
  exception(context origin, std::error_code code);
  exception(context origin, int value, const std::error_category& category, const std::string& what);
  exception(context origin, int value, const std::error_category& category, const char* what);
  exception(context origin, int value, const std::error_category& category);

  const std::error_code& code() const noexcept { return code_; }
  const std::error_category& category() const noexcept { return code_.category(); }
  const char* what() const noexcept override;
  bool has_context() const noexcept;
  context get_context() const;

 private:
  struct details;
  std::error_code code_;
  std::shared_ptr<const details> details_;  // Shared, so that copying an exception cannot throw.
};

class exception_list {
 public:
  using value_type = std::exception_ptr;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = std::size_t;
  using iterator = const value_type*;
  using const_iterator = iterator;

  exception_list() = default;

  size_type size() const { return size_; }
  iterator begin() const { return errors_.get(); }
  iterator end() const { return begin() + size_; }

 private:
  friend detail::factory;
  exception_list(const value_type* errors, size_type size);

  std::shared_ptr<value_type[]> errors_;
  size_type size_ = 0;
};

using async_handler = std::function<void(exception_list)>;

}  // namespace sycl

template <>
struct std::is_error_code_enum<sycl::errc> : std::true_type {};
