"""cohort++ answers as a compiler does: to CMake, Meson and autoconf, and to the probes that they are made of."""

import os
import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

from support import BUILD, CXX, DRIVER, HERE, PROGRAMS, STAND_IN, ToolTest, can_build_gpu_code, main, run

CMAKE = os.environ.get("CMAKE", "cmake")
PROJECT = HERE / "build_systems"
ONEAPI = BUILD / "lib/cohort/oneapi"
GPU = "--gpu=sm_90" if can_build_gpu_code() else "--gpu=none"


class BuildSystems(ToolTest):
    def test_cmake(self) -> None:
        build = self.scratch / "cmake"
        options = [f"-DCMAKE_CXX_COMPILER={DRIVER}", f"-DCMAKE_CXX_FLAGS={GPU} -O0"]
        said = self.succeeds(run(CMAKE, "-S", PROJECT, "-B", build, *options))
        self.assertEqual("Builds for NVIDIA" in said, can_build_gpu_code())

    @unittest.skipUnless(shutil.which("meson") and shutil.which("ninja"), "needs meson and ninja")
    def test_meson(self) -> None:
        build = self.scratch / "meson"
        self.succeeds(run("meson", "setup", build, PROJECT, CXX=shlex.quote(str(DRIVER))))
        self.succeeds(run("ninja", "-C", build))
        self.assertEqual(self.succeeds(run(build / "squares")), "cpu 285\n")

    @unittest.skipUnless(shutil.which("autoconf"), "needs autoconf")
    def test_autoconf(self) -> None:
        self.succeeds(run("autoconf", "-o", "configure", PROJECT / "configure.ac", cwd=self.scratch))
        path = f"{DRIVER.parent}:{os.environ['PATH']}"
        said = self.succeeds(run("./configure", "CXX=cohort++", cwd=self.scratch, PATH=path))
        self.assertIn("how to run the C++ preprocessor... cohort++ -E\n", said)


class Probes(ToolTest):
    def macros(self, compiler: str | Path, *flags: str, **variables: str) -> dict[str, str]:
        listed = self.succeeds(run(compiler, *flags, "-E", "-dM", "-", cwd=self.scratch, **variables))
        return dict(re.findall(r"#define (\w+) (.*)", listed))

    def test_questions_get_the_compilers_answers(self) -> None:
        compiler = re.findall(r"compiler: (\S*)", self.cohort("--version").stdout)[0]
        for flags in ("-dumpversion", "-dumpmachine", "-print-search-dirs", "-v -print-file-name=libm.so"):
            with self.subTest(flags):
                self.assertEqual(self.succeeds(self.cohort(*flags.split())), run(compiler, *flags.split()).stdout)
        for flags in ("-Wl,--version", "-Xlinker --version"):
            self.assertIn("GNU", self.succeeds(self.cohort(*flags.split())))

    def test_predefined_macros(self) -> None:
        for route in (GPU, f"--cxx={CXX}"):
            macros = self.macros(DRIVER, route)
            self.assertEqual((macros["SYCL_LANGUAGE_VERSION"], macros["__cplusplus"]), ("202012L", "202002L"))
            self.assertLessEqual({"__COHORT__", "__SYCL_UNNAMED_LAMBDA__"}, macros.keys())
            self.assertEqual([name for name in macros if re.search("INTEL|ONEAPI|LIBSYCL", name)], [])
        self.assertEqual({"__cplusplus", "SYCL_LANGUAGE_VERSION"} & self.macros(DRIVER, "-x", "c").keys(), set())

    @unittest.skipUnless(ONEAPI.exists(), "needs the plugin")
    def test_only_the_oneapi_folder_answers_to_intels_names(self) -> None:
        (self.scratch / "icpx").symlink_to(DRIVER)
        (self.scratch / "c++").symlink_to(ONEAPI / "bin/icpx")
        self.assertNotIn("__INTEL_LLVM_COMPILER", self.macros(self.scratch / "icpx"))
        self.assertIn("__LIBSYCL_MAJOR_VERSION", self.macros(self.scratch / "c++"))
        for name in ("icpx", "clang++", "icx", "clang"):
            with self.subTest(name):
                macros = self.macros(name, PATH=str(ONEAPI / "bin"))
                self.assertLessEqual({"__COHORT__", "__INTEL_LLVM_COMPILER"}, macros.keys())
                self.assertEqual("SYCL_LANGUAGE_VERSION" in macros, name in ("icpx", "clang++"))
                self.assertRegex(self.succeeds(run(ONEAPI / "bin" / name, "--version")), "^Cohort")

    def test_preprocessed_text_ends_with_the_answer(self) -> None:
        (self.scratch / "version.cpp").write_text("SYCL_LANGUAGE_VERSION\n")
        self.assertRegex(self.succeeds(self.cohort(GPU, "-E", "-P", "version.cpp")), r"202012L\s*$")
        self.succeeds(self.cohort(GPU, "-E", "-P", "version.cpp", "-o", "version"))
        self.assertRegex((self.scratch / "version").read_text(), r"202012L\s*$")
        self.assertEqual(self.succeeds(self.cohort(GPU, "-E", "-P", "-")).strip(), "")

    def test_assembly_builds_quietly(self) -> None:
        for name in ("plain.s", "preprocessed.S"):
            (self.scratch / name).write_text("nop\n")
            result = self.cohort(GPU, "-c", name)
            self.assertEqual(self.succeeds(result) + result.stderr, "")

    def test_printing_commands_runs_none(self) -> None:
        (self.scratch / "wrong.cpp").write_text("#error compiled\n")
        result = self.cohort(GPU, "-###", "wrong.cpp", "-o", "wrong")
        self.succeeds(result)
        self.assertIn("libcohort.so", result.stderr)
        self.assertEqual('"nvptx64-nvidia-cuda"' in result.stderr, can_build_gpu_code())
        self.assertFalse((self.scratch / "wrong").exists())

    def test_each_pass_reads_standard_input(self) -> None:
        self.require_stand_in()
        command: list[str | Path] = [DRIVER, GPU, "--keep=.", "-O0", "-x", "c++", "-", "-o", "piped"]
        source = (PROGRAMS / "squares.cpp").read_text()
        self.succeeds(subprocess.run(command, input=source, cwd=self.scratch, capture_output=True, text=True))
        self.assertIn(".entry", (self.scratch / "-.sm_90.ptx").read_text())
        self.assertEqual(self.succeeds(run(self.scratch / "piped")), "cpu 285\n")
        self.assertRegex(self.succeeds(run(self.scratch / "piped", cwd=self.scratch, **STAND_IN)), "^gpu")


if __name__ == "__main__":
    main()
