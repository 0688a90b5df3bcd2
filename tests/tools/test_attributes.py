"""Misused kernel attributes, and the library route's warning. tests/runtime has the attributes that work."""

from support import CXX, PROGRAMS, ToolTest, main

SOURCE = PROGRAMS / "bad_attributes.cpp"


class Attributes(ToolTest):
    def test_bad_arguments_and_places(self) -> None:
        result = self.cohort("-DCASE=1", "-fsyntax-only", SOURCE)
        self.fails(result, "must_be_positive", "valid constant", "one to three dimensions", "belongs on a lambda")

    def test_contradiction(self) -> None:
        self.fails(self.cohort("-DCASE=2", "-O0", "-c", SOURCE), "launch(", "contradicts", "Keep one")

    def test_library_route_warns(self) -> None:
        (self.scratch / "plain.cpp").write_text("[[sycl::reqd_sub_group_size(8)]] void f();\n")
        result = self.cohort(f"--cxx={CXX}", "-fsyntax-only", "plain.cpp")
        self.succeeds(result)
        self.assertRegex(result.stderr, "warning: .*reqd_sub_group_size")


if __name__ == "__main__":
    main()
