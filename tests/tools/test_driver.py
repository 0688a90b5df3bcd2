"""cohort++'s options and errors, as far as they need no GPU compiler."""

from support import CXX, PROGRAMS, ToolTest, main, run


class Driver(ToolTest):
    def forwarded(self, *arguments: str) -> list[str]:
        """What the compiler is given."""
        return self.succeeds(self.cohort("--cxx=echo", *arguments)).split()

    def test_help_and_version(self) -> None:
        self.assertIn("--gpu=native", self.succeeds(self.cohort("--help")))
        self.assertRegex(self.succeeds(self.cohort("--version")), r"(?s)^Cohort, driving .*\ncohort\+\+ \d+\.\d+\.\d+\n")

    def test_usage_errors(self) -> None:
        self.fails(self.cohort(), "no input files", "--help")
        for arguments, parts in (
            (["--gpu", "a.cpp"], ["--gpu=VALUE"]),
            (["--cxx=", "a.cpp"], ["--cxx=VALUE"]),
            (["--gpu=sm_90", f"--cxx={CXX}", "a.cpp"], ["CPU only", "Drop one"]),
            (["--cxx=no-such-compiler", "a.cpp"], ["cannot run no-such-compiler", "Install it"]),
            (["missing.cpp"], ["missing.cpp"]),
        ):
            with self.subTest(arguments):
                self.fails(self.cohort(*arguments), *parts)

    def test_defaults_give_way_to_the_users_flags(self) -> None:
        for given, expected in (
            (["-Wall"], ["-O2", "-std=c++20"]),
            (["-g"], ["-O0", "-std=c++20"]),
            (["-g", "-O3", "-std=c++23"], ["-O3", "-std=c++23"]),
            (["-std=gnu++17"], ["-O2", "-std=gnu++20"]),
        ):
            with self.subTest(given):
                words = self.forwarded(*given, "a.cpp")
                self.assertEqual([word for word in words if word.startswith(("-O", "-std"))], expected)

    def test_unknown_flags_go_to_the_compiler_in_order(self) -> None:
        (self.scratch / "flags").write_text('-DA "-DB"\n-lm')
        words = " ".join(self.forwarded("-fsycl", "-fnovel", "a.cpp", "@flags", "-o", "a"))
        self.assertIn("-fnovel a.cpp -DA -DB -lm -o a", words)
        self.assertNotIn("-fsycl", words)

    def test_runtime_is_added_only_when_linking(self) -> None:
        self.assertIn("libcohort.so", " ".join(self.forwarded("a.o")))
        for phase in ("-c", "-S", "-E", "-fsyntax-only"):
            self.assertNotIn("libcohort.so", " ".join(self.forwarded(phase, "a.cpp")))

    def test_library_route_runs_and_explains_a_missing_gpu(self) -> None:
        self.succeeds(self.cohort(f"--cxx={CXX}", "-O0", PROGRAMS / "squares.cpp", "-o", "squares"))
        program = self.scratch / "squares"
        self.assertEqual(self.succeeds(run(program)), "cpu 285\n")
        self.assertEqual(self.succeeds(run(program, COHORT_DEVICE="sim:amd")), "gpu 285\n")
        self.fails(run(program, COHORT_DEVICE="cuda"), "COHORT_DEVICE=cuda", "no GPU code", "--gpu=sm_90")


if __name__ == "__main__":
    main()
