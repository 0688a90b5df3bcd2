"""--check beside the other ways to build a program. tests/check has its reports."""

from support import PROGRAMS, ToolTest, main, run

SOURCES = (PROGRAMS / "unwritten_caller.cpp", PROGRAMS / "unwritten_callee.cpp")


class Check(ToolTest):
    def test_follows_a_value_into_another_file_with_a_static_runtime_and_a_timeline(self) -> None:
        self.succeeds(self.cohort("--gpu=none", "--check", "-static-libcohort", "--timeline", *SOURCES, "-o", "app"))
        timeline = str(self.scratch / "run.json")
        self.assertEqual(self.succeeds(run(self.scratch / "app", COHORT_TIMELINE=timeline)), "42\n")
        self.fails(run(self.scratch / "app", "buggy"), "[uninitialised]", "unwritten_callee.cpp:3: the value is used")
        self.assertIn("--check works only on the CPU", run(self.scratch / "app", COHORT_DEVICE="cuda").stderr)

    def test_is_refused_where_it_cannot_work(self) -> None:
        self.fails(self.cohort("--cxx=g++", "--check", *SOURCES), "needs the plugin route", "--races")
        self.fails(self.cohort("--check", "-fsanitize=address", *SOURCES), "--check cannot be combined")


if __name__ == "__main__":
    main()
