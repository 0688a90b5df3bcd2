// Each of these functions does one thing that a GPU cannot, and a kernel reaches it through `relay`.
#include <array>
#include <iostream>
#include <sycl/sycl.hpp>

int undefined(int);
int counter = 0;
thread_local int per_thread = 0;

struct shape {
  virtual int sides() const { return 0; }
};

int throws(int* x) { return *x > 0 ? *x : throw 1; }
int checks_bounds(int* x) { return std::array<int, 2>{}.at(*x); }
int streams(int* x) { return (std::cout << *x).good(); }
int calls_undefined(int* x) { return undefined(*x); }
int allocates(int* x) { return *new int(*x); }
int counts(int*) { return ++counter; }
int counts_per_thread(int*) { return ++per_thread; }
int constructs_virtual(int* x) { return (new (x) shape)->shape::sides(); }
int calls_virtual(int* x) { return reinterpret_cast<const shape*>(x)->sides(); }
int widens(int* x) { return static_cast<int>(static_cast<long double>(*x) / 3); }

int initialises_static(int* x) {
  static const int first = *x;
  return first;
}

#ifdef __x86_64__
int assembles(int* x) {
  asm("incl %0" : "+a"(*x));
  return *x;
}

int assembles_with_semicolon(int* x) {
  asm("incl %0;" : "+r"(*x));
  return *x;
}
#endif

template <auto Function>
int relay(int* x) {
  return Function(x);
}

template <auto Function>
void launch(sycl::queue& q, int* x) {
  q.single_task([=] { *x = relay<Function>(x); });
}

template <auto... Functions>
void launch_each(sycl::queue& q, int* x) {
  (launch<Functions>(q, x), ...);
}

void launch_all(sycl::queue& q, int* x) {
  launch_each<throws, checks_bounds, streams, calls_undefined, allocates, counts, counts_per_thread,
              constructs_virtual, calls_virtual, widens, initialises_static>(q, x);
#ifdef __x86_64__
  launch_each<assembles, assembles_with_semicolon>(q, x);
#endif
}
