"""Executables and shared libraries have one runtime between them, however they were linked or loaded."""

import re
import shutil
from pathlib import Path

from support import BUILD, CXX, DRIVER, STAND_IN, Result, ToolTest, can_build_gpu_code, main, run

HERE = Path(__file__).resolve().parent
LIBRARY = str(HERE / "library.cpp")
LATE_USER = [str(HERE / "late_user.cpp"), "-Wl,--no-as-needed", "./one.so"]
GPU = "--gpu=sm_90" if can_build_gpu_code() else "--gpu=none"


class Modules(ToolTest):
    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        library = ["-fPIC", "-c", LIBRARY]
        cls.build(GPU, "-DSTEP=1", "-fvisibility=hidden", "--timeline", *library, "-o", "one.o")
        cls.build(f"--cxx={CXX}", "-O0", "-DSTEP=100", "-fno-gnu-unique", *library, "-o", "hundred.o")
        cls.build(GPU, "-c", HERE / "program.cpp")
        for name in ("one", "hundred"):
            cls.build("-shared", f"{name}.o", "-o", f"{name}.so")
        cls.build("program.o", "-o", "program")
        assert run(CXX, HERE / "interpreter.cpp", "-o", cls.scratch / "interpreter").returncode == 0

    @classmethod
    def build(cls, *arguments: str | Path) -> None:
        result = run(DRIVER, *arguments, cwd=cls.scratch)
        assert result.returncode == 0, result.stderr

    def start(self, program: str, *arguments: str, **variables: str) -> Result:
        return run(f"./{program}", *arguments, cwd=self.scratch, **variables)

    def copies_of(self, library: str, count: int) -> list[str]:
        names = [f"./copy{number}.so" for number in range(count)]
        for name in names:
            shutil.copy(self.scratch / library, self.scratch / name)
        return names

    def test_every_way_of_linking(self) -> None:
        (self.scratch / "own.map").write_text('{ global: extern "C" { [a-z]*; }; local: *; };')
        for of_library in ("-O2", "-Wl,--version-script=own.map", "-Wl,-Bsymbolic", "-Wl,--exclude-libs,ALL"):
            self.build("-shared", "one.o", of_library, "-o", "linked.so")
            for of_program in ("-O2", "-Wl,--no-as-needed ./linked.so", "-static-libcohort", "-no-pie"):
                with self.subTest(library=of_library, program=of_program):
                    self.build("program.o", *of_program.split(), "-o", "linked")
                    output = self.succeeds(self.start("linked", "share", "./linked.so"))
                    self.assertEqual(output, "in order 1, sums 11 11\nnamed_in_library\ncaught 1\nclosed 1\n")

    def test_many_extensions_share_a_queue_and_are_closed(self) -> None:
        output = self.succeeds(self.start("interpreter", "add_slowly", *self.copies_of("one.so", 12), "./hundred.so"))
        self.assertEqual(output, "closed 1\n" * 12 + "in order 1, sums 112 112\nclosed 100\nend\n")

    def test_kernels_of_one_name_stay_apart(self) -> None:
        # As g++ builds them by default, with symbols that are unique in the process.
        for step in (2, 30):
            self.build(f"--cxx={CXX}", "-O0", f"-DSTEP={step}", "-fPIC", "-shared", LIBRARY, "-o", f"{step}.so")
        self.assertIn("sums 32 32", self.succeeds(self.start("interpreter", "add", "./2.so", "./30.so")))

    def test_closing_finishes_the_work_and_forgets_the_library(self) -> None:
        timeline = self.scratch / "run.json"
        result = self.start("program", "turns", "./one.so", "./hundred.so", "./one.so", COHORT_TIMELINE=str(timeline))
        turn = "count 1\nclosed {}\nsum {}, 0 more kernels\n"
        self.assertEqual(self.succeeds(result), turn.format(1, 1) + turn.format(100, 101) + turn.format(1, 102))
        self.assertIn("add_step", timeline.read_text())

    def test_races_are_found_in_any_library(self) -> None:
        self.build("--gpu=none", "--races", "-DSTEP=1", "-fPIC", "-shared", LIBRARY, "-o", "races.so")
        copies = self.copies_of("races.so", 6)
        self.assertIn("sums 6 6", self.succeeds(self.start("interpreter", "add", *copies)))
        result = self.start("interpreter", "race", "./one.so", *copies)
        self.assertNotEqual(result.returncode, 0)
        self.assertEqual(result.stderr.count("[data-race]"), len(copies))
        self.fails(self.start("program", "share", "./races.so"), "too late", "link the program with --races")

    def test_static_runtime_is_for_programs(self) -> None:
        self.build("program.o", "-static-libcohort", "-o", "alone")
        self.assertNotIn("libcohort", self.succeeds(run("readelf", "-d", self.scratch / "alone")))
        self.fails(self.cohort("-shared", "-static-libcohort", "one.o"), "one runtime", "Leave it out")

    def test_exports(self) -> None:
        def symbols(*arguments: str | Path) -> set[str]:
            return set(re.findall(r" T (.*)", run("nm", "--defined-only", "--demangle", *arguments).stdout))

        exported = symbols("--dynamic", BUILD / "lib/libcohort.so")
        public = {name for name in symbols(BUILD / "lib/libcohort.a") if re.match("sycl::|cohort::target::", name)}
        private = [name for name in exported if re.match("cohort::(cpu|cuda)|backtrace|std::|.*fcontext", name)]
        self.assertGreater(len(public), 100)
        self.assertEqual(public - exported, set())
        self.assertEqual(private, [])
        self.assertRegex(run("readelf", "-d", BUILD / "lib/libcohort.so").stdout, r"soname: \[libcohort\.so\.\d+\]")

    def test_a_module_that_does_not_fit_the_runtime_is_refused(self) -> None:
        source = '#include <sycl/detail/module.hpp>\nint main() { __builtin_puts("ran"); }\n'
        (self.scratch / "small.cpp").write_text(source)
        other = self.scratch / "other/cohort"
        other.mkdir(parents=True)
        header = (BUILD / "include/cohort/abi.hpp").read_text()
        (other / "abi.hpp").write_text(re.sub(r"(define COHORT_ABI) \d+", r"\1 1", header))
        for flag, cause in (
            ("-D_GLIBCXX_DEBUG", "_GLIBCXX_DEBUG"),
            ("-D_GLIBCXX_USE_CXX11_ABI=0", "std::string"),
            ("-fpack-struct=4", "-fpack-struct"),
            ("-Iother", "another release"),
        ):
            with self.subTest(flag):
                self.build(f"--cxx={CXX}", flag, "small.cpp", "-o", "small")
                result = self.start("small")
                self.fails(result, "./small was compiled with", cause, "Compile it again")
                self.assertEqual(result.stdout, "")
        if can_build_gpu_code():
            self.fails(self.cohort("-Iother", "small.cpp"), "another release", "Remove the -I")

    def test_gpu_code_is_unloaded_with_its_library(self) -> None:
        self.require_stand_in()
        result = self.start("program", "turns", "./one.so", "./one.so", STAND_IN_LOG="1", **STAND_IN)
        self.succeeds(result)
        calls = re.findall(r"stand-in: (cuModuleLoadData|cuModuleUnload)", result.stderr)
        self.assertEqual(calls, ["cuModuleLoadData", "cuModuleUnload"] * 2)

    def test_static_destructors_come_before_the_drivers_shutdown(self) -> None:
        self.build(GPU, "-O0", "-c", HERE / "work_at_exit.cpp")
        for linking in ("-O0", "-static-libcohort"):
            self.build("work_at_exit.o", linking, "-o", "work_at_exit")
            self.assertEqual(self.succeeds(self.start("work_at_exit")), "42 7\n")
            self.require_stand_in()
            self.assertEqual(self.succeeds(self.start("work_at_exit", **STAND_IN)), "42 7\n")

    def test_statics_of_every_module_keep_their_order_and_the_gpu(self) -> None:
        self.require_stand_in()
        self.build(f"--cxx={CXX}", *LATE_USER, "-o", "late_user")
        result = self.start("late_user", "./one.so", **STAND_IN)
        self.assertEqual(self.succeeds(result), "copied 42\nclosed 1\n")
        # Linked without Cohort, the program cannot have its statics destroyed early. So neither are the library's.
        self.succeeds(run(CXX, *LATE_USER, "-o", "plain", cwd=self.scratch))
        self.assertEqual(self.succeeds(self.start("plain", "./one.so", **STAND_IN)), "copied -1\nclosed 1\n")


if __name__ == "__main__":
    main()
