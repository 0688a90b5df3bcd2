"""Misuse that the types reveal is one error, which says what is wrong."""

from support import CXX, ToolTest, main

PROLOGUE = """#include <sycl/sycl.hpp>
struct owner { owner(); owner(const owner&); };
void kernel(sycl::sub_group lanes) {
"""
MISUSES = {
    "sycl::ext::oneapi::experimental::chunked_partition<3>(lanes);": "must be a power of two",
    "sycl::select_from_group(lanes, owner(), 0);": "only a trivially copyable type",
    "sycl::exclusive_scan_over_group(lanes, 1, [](int a, int b) { return a - b; });": "no known identity",
}


class StaticAsserts(ToolTest):
    def test_each_misuse_is_one_error(self) -> None:
        (self.scratch / "misuse.cpp").write_text(PROLOGUE + "\n".join(MISUSES) + "\n}\n")
        for route in ("--gpu=none", f"--cxx={CXX}"):
            with self.subTest(route):
                result = self.cohort(route, "-fsyntax-only", "misuse.cpp")
                self.fails(result)
                errors = [line for line in result.stderr.splitlines() if " error: " in line]
                self.assertEqual(len(errors), len(MISUSES), "\n".join(errors))
                for message in MISUSES.values():
                    self.assertIn(message, "\n".join(errors))


if __name__ == "__main__":
    main()
