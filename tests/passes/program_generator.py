"""Seeded programs in which the host's pass and the GPU's see different lambdas, classes and captures.

Each kernel stores its number, some captured values, and what its pass knows of the compiler's flags. The program
prints what each should store, and whether it did.
"""

import random
from dataclasses import dataclass

VALUES_PER_KERNEL = 5
TYPES = ["int", "long", "short", "unsigned char"]
GUARDS = [
    "#ifdef __SYCL_DEVICE_ONLY__",
    "#ifndef __SYCL_DEVICE_ONLY__",
    "#ifdef __PIC__",
    "#if __has_feature(address_sanitizer)",
    "#ifdef _OPENMP",
]
# Captures and names that differ between two GPU architectures are refused, so this guards neither.
FOR_ONE_GPU = "#if defined(__SYCL_CUDA_ARCH__) && __SYCL_CUDA_ARCH__ >= 900"
FACTS = [
    "defined(_OPENMP)",
    "defined(MODE)",
    "defined(NDEBUG)",
    "defined(FORCED)",
    "defined(__FAST_MATH__)",
    "__FINITE_MATH_ONLY__",
    "defined(__SANITIZE_ADDRESS__)",
    "defined(__SSP_STRONG__)",
    "defined(__SSE4_2__)",
    "defined(__OPTIMIZE_SIZE__)",
    "defined(__STRICT_ANSI__)",
    "defined(__GXX_RTTI)",
    "defined(_REENTRANT)",
    "__cplusplus > 202002L",
    "__cpp_char8_t",
    "SYCL_LANGUAGE_VERSION",
    "__has_builtin(__builtin_sycl_unique_stable_name)",
]

PRELUDE = """
#include <cstdio>
#include <sycl/sycl.hpp>
#ifdef _OPENMP
#include <omp.h>
#endif

#ifdef __SYCL_DEVICE_ONLY__
#define LAMBDA [=]
#else
#define LAMBDA [=] /* Spelt in another place. */
#endif
#define TWICE(statement) statement statement

enum small_enum { only };
constexpr long facts = 2 * macros + (char(200) < 0) + (sizeof(small_enum) << 24) + (sizeof(wchar_t) << 28);

static sycl::queue q(sycl::property::queue::in_order{});
static long* const out = sycl::malloc_host<long>(5, q);

static void report(long number, long first, long second, long third) {
  q.wait_and_throw();
  const bool is_right = out[0] == number && out[1] == first && out[2] == second && out[3] == third && out[4] == facts;
  std::printf("%s %ld %ld %ld %ld %ld\\n", is_right ? "right" : "wrong", number, first, second, third, facts);
}

template <class Kernel>
struct wrapped {
  Kernel inner;
  long* to;
  void operator()() const { inner(), to[4] = facts; }
};
"""


@dataclass
class Generator:
    dice: random.Random
    kernels: int = 0

    def guarded(self, text: str, *more_guards: str) -> str:
        return f"\n{self.dice.choice([*GUARDS, *more_guards])}\n{text}\n#endif\n"

    def distraction(self) -> str:
        """Something that takes a number from the compiler in some passes only."""
        spare = f"spare{self.dice.randrange(10**9)}"
        return self.dice.choice(
            [
                self.guarded(f"[[maybe_unused]] auto {spare} = [=] {{ return 1; }};", FOR_ONE_GPU),
                self.guarded("{ struct functor { int unused; }; [[maybe_unused]] functor spare{}; }", FOR_ONE_GPU),
                self.guarded(f"[[maybe_unused]] struct {{ int unused; }} {spare}{{}};", FOR_ONE_GPU),
                self.guarded(f"[[maybe_unused]] int {spare} = __COUNTER__;"),
            ]
        )

    def body(self, number: str, names: list[str]) -> str:
        # A use that only some passes see changes the order of the captures, or adds one for the host alone.
        early = "".join(self.guarded(f"(void)+{name};") for name in self.dice.sample(names, self.dice.randrange(3)))
        if self.dice.random() < 0.4:
            early += "\n#ifndef __SYCL_DEVICE_ONLY__\n(void)+of_host;\n#endif\n"
        stores = [f"to[{place}] = {name};" for place, name in enumerate(names, 1)]
        self.dice.shuffle(stores)
        return f"{{ {early} to[0] = {number}; {' '.join(stores)} to[4] = facts; }}"

    def launch(self, offset: str) -> str:
        self.kernels += 1
        number = f"{1000 * self.kernels} + {offset}"
        names = ["a", "b", "c"]
        values = " ".join(f"{self.dice.choice(TYPES)} {name} = one * {self.dice.randrange(1, 120)};" for name in names)
        body = self.body(number, names)
        plain = f"{{ to[0] = {number}; to[1] = a; to[2] = b; to[3] = c; to[4] = facts; }}"
        report = f"report({number}, a, b, c);"
        launch = self.dice.choice(
            [
                f"q.single_task([=] {body}); {report}",
                f"q.single_task(LAMBDA {body}); {report}",
                f"q.single_task<counted<__COUNTER__, {offset}>>([=] {body}); {report}",
                f"auto inner = [=] {body}; q.single_task(wrapped<decltype(inner)>{{inner, to}}); {report}",
                f"q.submit([&](sycl::handler& h) {{ {self.distraction()} h.single_task([=] {body}); }}); {report}",
                f"TWICE(q.single_task([=] {plain}); {report})",
                # Each pass has a lambda of its own, and only the name joins them.
                f"\n#ifdef __SYCL_DEVICE_ONLY__\nq.single_task<class n{self.kernels}>([=] {body});\n"
                f"#else\nq.single_task<class n{self.kernels}>([=] {plain});\n#endif\n{report}",
                # Each pass expands a macro in a place of its own, and only the macro's text joins them.
                f"\n#define LAUNCH{self.kernels} q.single_task([=] {plain});\n#ifdef __SYCL_DEVICE_ONLY__\n"
                f"LAUNCH{self.kernels}\n#else\nLAUNCH{self.kernels}\n#endif\n{report}",
                "struct functor {\n#ifndef __SYCL_DEVICE_ONLY__\nchar of_host[3];\n#endif\n"
                f"long* to; long a, b, c; void operator()() const {plain} }};"
                f"q.single_task(functor{{.to = to, .a = a, .b = b, .c = c}}); {report}",
                f"[&]<int... I>(std::integer_sequence<int, I...>) {{"
                f"((q.single_task([=] {plain.replace(number, number + ' + I')}), report({number} + I, a, b, c)), ...);"
                "}(std::integer_sequence<int, 100, 200>{});",
            ]
        )
        return f"{self.distraction()} {{ long* to = out; [[maybe_unused]] double of_host = one; {values} {launch} }}\n"

    def launches(self, offset: str, count: int) -> str:
        return "".join(self.launch(offset) for _ in range(count))

    def program(self) -> str:
        """It defines run_kernels(1)."""
        macros = "".join(f"#if {fact}\n | 1 << {bit}\n#endif\n" for bit, fact in enumerate(FACTS))
        return (
            f"constexpr long macros = 0\n{macros};\ntemplate <int, int> class counted;\n{PRELUDE}"
            f"static void internal(int one) {{ {self.launches('0', 6)} }}\n"
            f"template <int Offset> void generic(int one) {{ {self.launches('Offset', 4)} }}\n"
            f"struct holder {{ void member(int one) {{ {self.launches('0', 3)} }} }};\n"
            'extern "C" __attribute__((visibility("default"))) void run_kernels(int one) {\n'
            f"internal(one); generic<1>(one); generic<2>(one); holder().member(one); {self.launches('0', 3)} }}\n"
        )
