"""An installed tree works after it has been moved."""

import os

from support import BUILD, HERE, PROGRAMS, ToolTest, can_build_gpu_code, main, run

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
        built = run(link, "-v", self.gpu, PROGRAMS / "squares.cpp", "-o", self.scratch / "squares")
        self.succeeds(built)
        self.assertIn(str(self.prefix / "lib/libcohort.a"), built.stderr)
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


if __name__ == "__main__":
    main()
