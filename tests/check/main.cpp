// Usage: program CASE buggy|legal [handled|uncollected|unhandled]
#include <cstdio>
#include <string_view>

#include "check/corpus.hpp"

std::map<std::string, corpus::program>& corpus::programs() {
  static std::map<std::string, program> all;
  return all;
}

namespace {

void print_errors(const sycl::exception_list& errors) {
  for (const std::exception_ptr& error : errors) {
    try {
      std::rethrow_exception(error);
    } catch (const sycl::exception& report) {
      std::printf("handled: %s\n", report.what());
    }
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3 || !corpus::programs().contains(argv[1])) {
    for (const auto& [name, program] : corpus::programs()) std::puts(name.c_str());
    return 2;
  }
  const std::string_view errors = argc > 3 ? argv[3] : "handled";
  sycl::queue q(errors == "unhandled" ? sycl::async_handler() : print_errors,
                sycl::property::queue::in_order{});
  int* const data = sycl::malloc_shared<int>(corpus::data_size, q);
  q.fill(data, 0, corpus::data_size).wait();
  corpus::programs()[argv[1]](q, data, std::string_view(argv[2]) == "buggy");

  q.parallel_for(corpus::groups(2, 70), [=](corpus::item it) {
    data[corpus::global(it)] = sycl::reduce_over_group(it.get_group(), 1, sycl::plus<>{});
  });
  errors == "handled" ? q.wait_and_throw() : q.wait();
  if (data[0] == 70 && data[139] == 70) std::puts("the queue still works");
  sycl::free(data, q);
}
