"""An installed tree works after it has been moved."""

import os
import shlex
import shutil
import unittest

from support import BUILD, CXX, HERE, PROGRAMS, ToolTest, can_build_gpu_code, main, run

CMAKE = os.environ.get("CMAKE", "cmake")


class MovedInstallation(ToolTest):
    def setUp(self) -> None:
        self.gpu = "--gpu=sm_90" if can_build_gpu_code() else "--gpu=none"
        self.prefix = self.scratch / "moved"
        if not self.prefix.exists():
            self.succeeds(run(CMAKE, "--install", BUILD, "--prefix", self.scratch / "installed"))
            (self.scratch / "installed").rename(self.prefix)

    def test_tools_use_their_own_tree(self) -> None:
        link = self.scratch / "linked++"
        link.symlink_to(self.prefix / "bin/cohort++")
        built = run(link, "-v", self.gpu, PROGRAMS / "squares.cpp", "-o", "squares", cwd=self.scratch)
        self.succeeds(built)
        self.assertIn(str(self.prefix / "lib/libcohort.so"), built.stderr)
        self.assertNotIn(f"{BUILD}/", built.stderr)
        self.assertEqual(self.succeeds(run(self.scratch / "squares")), "cpu 285\n")
        self.assertIn("cpu: ", self.succeeds(run(self.prefix / "bin/cohort-info")))

    def test_cmake_package(self) -> None:
        build = self.scratch / "consumer"
        options = [f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DCOHORT_OPTIONS={self.gpu}"]
        self.succeeds(run(CMAKE, "-S", HERE / "consumer", "-B", build, *options))
        self.succeeds(run(CMAKE, "--build", build))
        self.assertEqual(self.succeeds(run(build / "squares")), "cpu 285\n")
        self.assertEqual(b".nv_fatbin" in (build / "squares").read_bytes(), can_build_gpu_code())

    @unittest.skipUnless((BUILD / "lib/cohort/oneapi").exists(), "needs the plugin")
    def test_oneapi_folder(self) -> None:
        build, folder = self.scratch / "for oneapi", self.prefix / "lib/cohort/oneapi"
        from_outside = {file.name for file in folder.rglob("*") if not file.resolve(True).is_relative_to(self.prefix)}
        self.assertEqual(from_outside, {"llvm-ar", "llvm-ranlib"})
        path = f"{folder / 'bin'}:{os.environ['PATH']}"
        configure = (CMAKE, "-S", HERE / "build_systems/oneapi", "-B", build, "-DCMAKE_CXX_FLAGS=-O0")
        self.succeeds(run(*configure, PATH=path, CC="icx", CXX="icpx"))
        self.succeeds(run(CMAKE, "--build", build))
        self.assertEqual(self.succeeds(run(build / "squares")), "cpu 285\n")
        self.assertNotIn(b"cohort", (build / "plain").read_bytes())

    @unittest.skipUnless(shutil.which("clangd-22"), "needs clangd-22")
    def test_clangd_reads_the_compile_commands(self) -> None:
        build = self.scratch / "edited"
        options = [f"-DCMAKE_PREFIX_PATH={self.prefix}", f"-DCOHORT_OPTIONS={self.gpu}"]
        self.succeeds(run(CMAKE, "-S", HERE / "consumer", "-B", build, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options))
        result = run("clangd-22", f"--compile-commands-dir={build}", f"--check={PROGRAMS / 'squares.cpp'}", "--tweaks=")
        self.succeeds(result)
        self.assertIn("Compile command from CDB", result.stderr)
        self.assertIn("All checks completed, 0 errors", result.stderr)

    @unittest.skipUnless(shutil.which("pkg-config"), "needs pkg-config")
    def test_pkg_config(self) -> None:
        flags = run("pkg-config", "--cflags", "--libs", "cohort", PKG_CONFIG_PATH=str(self.prefix / "lib/pkgconfig"))
        program = self.scratch / "configured"
        self.succeeds(run(CXX, PROGRAMS / "squares.cpp", *shlex.split(self.succeeds(flags)), "-o", program))
        self.assertEqual(self.succeeds(run(program)), "cpu 285\n")


if __name__ == "__main__":
    main()
