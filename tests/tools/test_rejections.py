"""A kernel that reaches what a GPU cannot run is a compile error with the chain of calls."""

import platform
import re
import unittest

from support import PROGRAMS, ToolTest, main

CRASH = "Stack dump|PLEASE submit|error in backend"
SOURCE = PROGRAMS / "unsupported.cpp"

# The function in SOURCE, and what its error must say.
PROBLEMS = {
    "streams": "iostreams",
    "calls_undefined": "'upstream_flux(int)', which has no body in this file, and so is undefined",
    "calls_own_hadd": "'hadd', which has no body",
    "calls_pointer": "through a pointer",
    "updates_16_bytes": "atomic of more than 8 bytes",
    "asks_for_caller": "only a CPU has",
    "allocates": "heap",
    "counts": "host's variable 'counter'",
    "counts_per_thread": "'per_thread'",
    "initialises_static": "static variable",
    "constructs_virtual": "virtual",
    "calls_virtual": "virtual",
    "widens": "long double",
}
if platform.machine() == "x86_64":
    PROBLEMS |= {
        "assembles": "not PTX",
        "assembles_with_semicolon": "not PTX",
    }


class Rejections(ToolTest):
    def test_each_problem_names_its_function_and_the_calls(self) -> None:
        for level in ("-O0", "-O2"):
            result = self.cohort("--gpu=sm_90", level, "-c", SOURCE)
            self.fails(result)
            self.assertNotRegex(result.stderr, CRASH)
            self.assertFalse((self.scratch / "unsupported.o").exists())
            self.assertRegex(result.stderr, r"unsupported.cpp:\d+:\d+: error: .*captured pointer")
            errors = re.split(r"^\S.*?error: ", result.stderr, flags=re.MULTILINE)
            for function, problem in PROBLEMS.items():
                with self.subTest(function, level=level):
                    own = [error for error in errors if f"in '{function}(" in error]
                    self.assertTrue(own, "no error names it")
                    self.assertIn(problem, own[0])
                    self.assertIn("--gpu=none", own[0])
                    step = rf" {re.escape(str(SOURCE))}:\d+: in '"
                    self.assertRegex(own[0], rf"(?s){step}.*launch.*{step}int relay.*{step}{function}\(")

    def test_what_ptx_lacks_is_refused_at_its_line(self) -> None:
        source = PROGRAMS / "excess.cpp"
        for level in ("-O0", "-O2"):
            result = self.cohort("--gpu=sm_90", level, "-c", source)
            self.fails(result)
            self.assertNotRegex(result.stderr, CRASH + "|ptxas")
            for number, line in enumerate(source.read_text().splitlines(), start=1):
                if cause := line.partition("// error: ")[2]:
                    self.assertRegex(result.stderr, rf"excess.cpp:{number}:\d+: error: .*{cause}", level)

    def test_a_failure_of_the_back_end_is_an_ordinary_error(self) -> None:
        (self.scratch / "odd.cpp").write_text(
            """#include <sycl/sycl.hpp>
            void* unknown_to_the_checks() asm("llvm.thread.pointer.p0");
            void launch(sycl::queue& q, void** out) { q.single_task([=] { *out = unknown_to_the_checks(); }); }
            """
        )
        result = self.cohort("--gpu=sm_90", "-c", "odd.cpp")
        self.fails(result, "odd.cpp: error:", "llvm.thread.pointer", "--gpu=none")
        self.assertNotRegex(result.stderr, CRASH)

    @unittest.skipUnless(platform.machine() == "x86_64", "needs x86 intrinsics")
    def test_clang_itself_refuses_an_intrinsic(self) -> None:
        for level in ("-O0", "-O2"):
            result = self.cohort("--gpu=sm_90", level, "-c", PROGRAMS / "intrinsic.cpp")
            self.fails(result, "intrinsic.cpp:", "'_mm_movemask_epi8'", "'takes_sign_mask'")
            self.assertNotRegex(result.stderr, CRASH)

    def test_the_same_source_compiles_for_the_cpu(self) -> None:
        self.succeeds(self.cohort("--gpu=none", "-O0", "-c", SOURCE, "-o", "cpu.o"))


if __name__ == "__main__":
    main(needs_gpu_compiler=True)
