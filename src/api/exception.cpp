#include <algorithm>
#include <array>
#include <optional>
#include <sycl/context.hpp>
#include <sycl/exception.hpp>

namespace sycl {
namespace {

class category final : public std::error_category {
 public:
  const char* name() const noexcept override { return "sycl"; }

  std::string message(int value) const override {
    static constexpr std::array messages{"success",
                                         "runtime error",
                                         "kernel error",
                                         "accessor error",
                                         "invalid nd_range",
                                         "event error",
                                         "invalid kernel argument",
                                         "build error",
                                         "invalid use",
                                         "memory allocation failed",
                                         "platform error",
                                         "profiling error",
                                         "feature not supported",
                                         "kernel not supported",
                                         "backend mismatch"};
    const auto index = static_cast<std::size_t>(value);
    return index < messages.size() ? messages[index] : "unknown error";
  }
};

}  // namespace

const std::error_category& sycl_category() noexcept {
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): SYCL makes this noexcept.
  static const auto* const only = new category;
  return *only;
}

std::error_code make_error_code(errc code) noexcept { return {static_cast<int>(code), sycl_category()}; }

struct exception::details {
  std::string message;
  std::optional<context> origin;
};

exception::exception(std::error_code code, const std::string& what)
    : code_(code), details_(std::make_shared<details>(details{what, std::nullopt})) {}
exception::exception(std::error_code code, const char* what) : exception(code, std::string(what)) {}
exception::exception(std::error_code code) : exception(code, code.message()) {}
exception::exception(int value, const std::error_category& category, const std::string& what)
    : exception({value, category}, what) {}
exception::exception(int value, const std::error_category& category, const char* what)
    : exception({value, category}, what) {}
exception::exception(int value, const std::error_category& category)
    : exception(std::error_code{value, category}) {}

exception::exception(context origin, std::error_code code, const std::string& what)
    : code_(code), details_(std::make_shared<details>(details{what, std::move(origin)})) {}
exception::exception(context origin, std::error_code code, const char* what)
    : exception(std::move(origin), code, std::string(what)) {}
exception::exception(context origin, std::error_code code)
    : exception(std::move(origin), code, code.message()) {}
exception::exception(context origin, int value, const std::error_category& category, const std::string& what)
    : exception(std::move(origin), {value, category}, what) {}
exception::exception(context origin, int value, const std::error_category& category, const char* what)
    : exception(std::move(origin), {value, category}, what) {}
exception::exception(context origin, int value, const std::error_category& category)
    : exception(std::move(origin), std::error_code{value, category}) {}

const char* exception::what() const noexcept { return details_ ? details_->message.c_str() : ""; }
bool exception::has_context() const noexcept { return details_ && details_->origin.has_value(); }

context exception::get_context() const {
  if (details_) {
    if (const std::optional<context>& origin = details_->origin) return *origin;
  }
  throw exception(errc::invalid, "this exception has no context: ask has_context first");
}

exception_list::exception_list(const value_type* errors, size_type size)
    : errors_(new value_type[size]), size_(size) {
  std::copy_n(errors, size, errors_.get());
}

}  // namespace sycl
