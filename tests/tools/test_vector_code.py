"""Each kernel takes the path that its remark names, and vector code gives the fibers' bits and reports."""

import platform
import re
import unittest
from pathlib import Path

from support import DRIVER, PROGRAMS, ToolTest, main, run

SOURCE = PROGRAMS / "cpu_paths.cpp"
REMARKS = ("--gpu=none", "-Rpass=cohort", "-Rpass-missed=cohort")


def remarks_by_line(messages: str) -> dict[int, str]:
    found = re.findall(r"cpu_paths.cpp:(\d+):\d+: remark: on the CPU this kernel runs (.*) \[-R", messages)
    return {int(line): text for line, text in found}


def expected_remarks() -> dict[int, str]:
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    return {number: found[1] for number, line in lines if (found := re.search(r"// ((?:as|on) .*)", line))}


@unittest.skipIf("library route only" in run(DRIVER, "--version").stdout, "Cohort was built without its plugin")
class VectorCode(ToolTest):
    def build(self, *flags: str) -> Path:
        built = self.cohort(*REMARKS, *flags, SOURCE, "-o", "paths")
        self.succeeds(built)
        remarks = remarks_by_line(built.stderr)
        self.assertEqual(remarks.keys(), expected_remarks().keys(), built.stderr)
        if "-march=native" in flags and "avx512f" in Path("/proc/cpuinfo").read_text():
            # Kernels whose only collectives are the work-group's then have a wider version too.
            remarks = {line: re.sub(r"with 64 lanes(?!, if sub)", "with 32 lanes", text) for line, text in remarks.items()}
        for line, text in expected_remarks().items():
            self.assertIn(text.replace("(next line)", f"({SOURCE}:{line + 1})"), remarks[line])
        return self.scratch / "paths"

    def expect_same_as_on_fibers(self, program: Path) -> None:
        digests = self.succeeds(run(program))
        self.assertGreater(len(set(digests.split())), 10)
        self.assertEqual(digests, self.succeeds(run(program, COHORT_FIBERS="1")))

    def test_a_default_build(self) -> None:
        program = self.build("-O2", "-g")
        self.expect_same_as_on_fibers(program)
        self.assertIn("[skipped-collective]", run(program, COHORT_CHECK="1").stderr)
        self.assertIn("COHORT_FIBERS=yes is not valid: use 0 or 1", run(program, COHORT_FIBERS="yes").stderr)
        for name, rule in (("lanes", "[deadlock]"), ("groups", "[mismatched-collective]")):
            reports = [run(program, name, COHORT_THREADS="1", COHORT_FIBERS=fibers) for fibers in "01"]
            self.assertNotEqual(reports[0].returncode, 0)
            self.assertIn(rule, reports[0].stderr)
            places = [set(re.findall(r"cpu_paths.cpp:\d+: ", each.stderr)) for each in reports]
            self.assertEqual(len(places[0]), 2, reports[0].stderr)
            self.assertEqual(places[0], places[1])

    def test_a_build_for_this_processor(self) -> None:
        self.expect_same_as_on_fibers(self.build("-Os", "-march=native"))

    @unittest.skipUnless(platform.machine() == "x86_64", "it is about x86-64's oldest vectors")
    def test_a_build_that_forbids_avx2(self) -> None:
        self.expect_same_as_on_fibers(self.build("-O1", "-mno-avx2"))

    @unittest.skipUnless(platform.machine() == "x86_64", "it is about x86-64's widest vectors")
    def test_lanes_fill_avx512_unless_a_narrower_width_is_asked_for(self) -> None:
        for source in (PROGRAMS / f"external_lanes_{name}.cpp" for name in ("caller", "callee")):
            for flags, is_wide in (((), True), (("-mprefer-vector-width=256",), False)):
                built = self.cohort("--gpu=none", "-O2", "-march=skylake-avx512", *flags, "-S", source, "-o", "-")
                self.assertEqual("%zmm" in self.succeeds(built), is_wide)

    def test_a_function_of_another_file_is_called_by_lanes_unless_it_waits(self) -> None:
        caller, callee = (PROGRAMS / f"external_{name}.cpp" for name in ("caller", "callee"))
        built = self.cohort(*REMARKS, "-O2", caller, callee, "-o", "both")
        self.succeeds(built)
        self.assertEqual(built.stderr.count("runs as vector code"), 2, built.stderr)
        self.assertEqual(self.succeeds(run(self.scratch / "both")), "vector code: right\nfibers: right\n")

    def test_a_function_of_another_file_runs_for_many_lanes_at_once(self) -> None:
        caller, callee = (PROGRAMS / f"external_lanes_{name}.cpp" for name in ("caller", "callee"))
        # The one that stores through its pointer gains only where the processor can scatter.
        can_scatter = " avx512vl " in Path("/proc/cpuinfo").read_text()
        for flags, count in (((), 2), (("-march=native",), 3))[: 1 + can_scatter]:
            self.succeeds(self.cohort("--gpu=none", "-O2", "-g", *flags, caller, callee, "-o", "both"))
            forms = re.findall(r" W \S+\.cohort_for_lanes", self.succeeds(run("nm", self.scratch / "both")))
            self.assertEqual(len(forms), count)
            for lanes in ("8", "16", "32", "64"):
                self.assertEqual(self.succeeds(run(self.scratch / "both", COHORT_SUB_GROUP_SIZE=lanes)), "0 wrong\n")

    def test_a_remark_has_the_whole_path_from_a_neighbouring_directory(self) -> None:
        source = self.scratch / "sources" / SOURCE.name
        source.parent.mkdir()
        source.write_text(SOURCE.read_text())
        elsewhere = f"-fdebug-compilation-dir={self.scratch / 'build'}"
        self.assertIn(f"indirect call ({source}:", self.cohort(*REMARKS, elsewhere, "-O1", "-c", source).stderr)

    def test_an_unoptimised_build_says_why_it_has_fibers(self) -> None:
        remarks = remarks_by_line(self.cohort(*REMARKS, "-O0", "-c", SOURCE).stderr)
        for line in expected_remarks():
            self.assertIn("compiled without optimisation", remarks[line])


if __name__ == "__main__":
    main()
