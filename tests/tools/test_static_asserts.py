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
    "sycl::accessor<const int, 1, sycl::access_mode::write>{sycl::buffer<int>(1)};": "can only have",
    "sycl::queue().copy(sycl::accessor<int, 1, sycl::access_mode::write>(), new int);": "needs read or",
}
OUT_OF_SCOPE = [
    "sycl::image<2> picture(nullptr, 0);",
    "sycl::unsampled_image<1> plain(nullptr);",
    "sycl::sampler how(sycl::addressing_mode::clamp, sycl::filtering_mode::linear);",
    "sycl::accessor<float, 2, sycl::access_mode::read, sycl::target::image> texture;",
    "sycl::get_native<sycl::backend::ext_oneapi_level_zero>(sycl::queue());",
    "sycl::make_queue<sycl::backend::opencl>(0, sycl::context());",
]


class StaticAsserts(ToolTest):
    def errors_of(self, statements: list[str], route: str) -> list[str]:
        (self.scratch / "misuse.cpp").write_text(PROLOGUE + "\n".join(statements) + "\n}\n")
        result = self.cohort(route, "-fsyntax-only", "misuse.cpp")
        self.fails(result)
        return [line for line in result.stderr.splitlines() if " error: " in line]

    def test_each_misuse_is_one_error(self) -> None:
        for route in ("--gpu=none", f"--cxx={CXX}"):
            with self.subTest(route):
                errors = self.errors_of([*MISUSES, *OUT_OF_SCOPE], route)
                self.assertEqual(len(errors), len(MISUSES) + len(OUT_OF_SCOPE), "\n".join(errors))
                for message in MISUSES.values():
                    self.assertIn(message, "\n".join(errors))
                self.assertEqual(sum("Cohort has no images" in line for line in errors), len(OUT_OF_SCOPE))

    def test_the_library_route_refuses_work_group_static_by_name(self) -> None:
        errors = self.errors_of(["sycl::ext::oneapi::experimental::work_group_static<int> shared;"], f"--cxx={CXX}")
        self.assertEqual(len(errors), 1, errors)
        self.assertIn("work_group_static needs Cohort's plugin", errors[0])

    def test_macros_that_programs_define_are_no_misuse(self) -> None:
        (self.scratch / "macros.cpp").write_text("#include <complex.h>\n#include <sycl/sycl.hpp>\n")
        flags = ("-std=gnu++20", "-DReal=float", "-D__CUDACC__", "-fsyntax-only")
        self.succeeds(self.cohort("--gpu=none", *flags, "macros.cpp"))


if __name__ == "__main__":
    main()
