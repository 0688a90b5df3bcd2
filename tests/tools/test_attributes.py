"""Misused kernel attributes, and their refusal on the library route. tests/runtime has the attributes that work."""

from support import CXX, PROGRAMS, Result, ToolTest, main

SOURCE = PROGRAMS / "bad_attributes.cpp"


class Attributes(ToolTest):
    def test_bad_arguments_and_places(self) -> None:
        result = self.cohort("-DCASE=1", "-fsyntax-only", SOURCE)
        self.fails(result, "must_be_positive", "valid constant", "one to three dimensions", "belongs on a lambda")

    def test_contradiction(self) -> None:
        self.fails(self.cohort("-DCASE=2", "-O0", "-c", SOURCE), "launch(", "contradicts", "Keep one")

    def check_with_library(self, code: str) -> Result:
        (self.scratch / "plain.cpp").write_text("#include <sycl/detail/kernel_attributes.hpp>\n" + code)
        return self.cohort(f"--cxx={CXX}", "-fsyntax-only", "plain.cpp")

    def test_library_route_names_the_property(self) -> None:
        for name in ("sub_group_size", "work_group_size"):
            result = self.check_with_library(f"auto kernel = []() [[sycl::reqd_{name}(8)]] {{}};\n")
            self.fails(result, "plain.cpp:2", f"property {name}<")

    def test_library_route_leaves_the_names_to_the_program(self) -> None:
        code = """
            struct limits { int reqd_work_group_size; int reqd_sub_group_size() const; };
            int reqd_sub_group_size(int twice) { return twice / 2; }
            int use(limits given) { return reqd_sub_group_size(given.reqd_work_group_size) + given.reqd_sub_group_size(); }
        """
        self.succeeds(self.check_with_library(code))


if __name__ == "__main__":
    main()
