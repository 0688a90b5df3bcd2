// Each of these functions does one thing that a GPU cannot, and a kernel reaches it through `relay`.
#include <iostream>
#include <sycl/sycl.hpp>

int upstream_flux(int);
extern "C" int hadd(int, int);
int counter = 0;
thread_local int per_thread = 0;

struct shape {
  virtual int sides() const { return 0; }
};

int streams(int* x) { return (std::cout << *x).good(); }
int calls_undefined(int* x) { return upstream_flux(*x); }
int calls_own_hadd(int* x) { return hadd(x[0], x[1]); }
int calls_pointer(int* x) { return (*reinterpret_cast<int (**)(char)>(x))(1); }
int updates_16_bytes(int* x) {
  return __atomic_fetch_add(reinterpret_cast<__int128*>(x), 1, __ATOMIC_RELAXED) > 0;
}
int asks_for_caller(int* x) { return __builtin_return_address(0) == x; }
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
  q.single_task([x, captured = &counts] { *x = captured(x); });
  launch_each<calls_own_hadd, calls_pointer, updates_16_bytes, asks_for_caller, streams, calls_undefined,
              allocates, counts, counts_per_thread, constructs_virtual, calls_virtual, widens,
              initialises_static>(q, x);
#ifdef __x86_64__
  launch_each<assembles, assembles_with_semicolon>(q, x);
#endif
}
