"""A separate project builds and runs the showcase with Cohort fetched, installed and unpacked.

FetchContent makes the one build of Cohort here. It is installed and packed, and then deleted with its sources.
"""

import os
import shutil
from pathlib import Path

from support import HERE, PROGRAMS, ROOT, ToolTest, can_build_gpu_code, main, run

CMAKE = os.environ.get("CMAKE", "cmake")
CPACK = os.environ.get("CPACK", "cpack")


class Packages(ToolTest):
    def publish(self, repository: Path) -> str:
        """A repository of the product as it is in the working tree."""
        for part in ("cmake", "include", "plugin", "src", "tools"):
            shutil.copytree(ROOT / part, repository / part)
        for part in ("CMakeLists.txt", "LICENSE"):
            shutil.copy(ROOT / part, repository)
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        for command in (["init", "--initial-branch=main"], ["add", "."], [*author, "commit", "-m", "Publish"]):
            self.succeeds(run("git", *command, cwd=repository, GIT_CONFIG_GLOBAL=os.devnull))
        return repository.as_uri()

    def build_showcase(self, build: Path, *options: str) -> None:
        gpu = "--gpu=sm_90" if can_build_gpu_code() else "--gpu=none"
        self.succeeds(run(CMAKE, "-S", self.scratch / "project", "-B", build, f"-DCOHORT_OPTIONS={gpu}", *options))
        self.succeeds(run(CMAKE, "--build", build, "--parallel", str(len(os.sched_getaffinity(0)))))

    def check_showcase(self, program: Path) -> None:
        output = self.succeeds(run(program, "--vertices=3000", "--runs=1"))
        self.assertIn("1234", output)
        self.assertIn("matches the serial search", output)
        self.assertEqual(b".nv_fatbin" in program.read_bytes(), can_build_gpu_code())

    def test_three_ways(self) -> None:
        project, doomed = self.scratch / "project", self.scratch / "doomed"
        shutil.copytree(HERE / "showcase", project)
        shutil.copytree(ROOT / "examples/bfs", project / "bfs")
        for source in (ROOT / "examples/support.hpp", PROGRAMS / "static_kernel.cpp"):
            shutil.copy(source, project)

        build = doomed / "build"
        unoptimised = ["-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_CXX_FLAGS_DEBUG=-O0"]
        url = self.publish(doomed / "cohort")
        self.build_showcase(build, f"-DCOHORT_URL={url}", "-DCOHORT_PACKAGE=ON", *unoptimised)
        self.succeeds(run(CMAKE, "--install", build, "--prefix", self.scratch / "installed"))
        self.succeeds(run(CPACK, cwd=build))
        (archive,) = build.glob("cohort-*.tar.gz")
        (self.scratch / "unpacked").mkdir()
        self.succeeds(run("tar", "-xf", archive, "--strip-components=1", cwd=self.scratch / "unpacked"))
        shutil.rmtree(doomed)

        (self.scratch / "installed").rename(self.scratch / "moved")
        self.check_showcase(self.scratch / "moved/bin/showcase")

        # Once installed itself, a program still finds the runtime.
        self.build_showcase(self.scratch / "with-moved", f"-DCMAKE_PREFIX_PATH={self.scratch / 'moved'}")
        self.succeeds(run(CMAKE, "--install", self.scratch / "with-moved", "--prefix", self.scratch / "elsewhere"))
        self.check_showcase(self.scratch / "elsewhere/bin/showcase")

        # With the static runtime it needs nothing of Cohort's.
        unpacked = self.scratch / "unpacked"
        notice = (unpacked / "share/doc/cohort/LICENSE.libbacktrace").read_text()
        self.assertIn("Redistributions in binary form", notice)
        options = [f"-DCMAKE_PREFIX_PATH={unpacked}", "-DLINKING=-static-libcohort"]
        self.build_showcase(self.scratch / "with-unpacked", *options)
        shutil.rmtree(unpacked)
        self.check_showcase(self.scratch / "with-unpacked/showcase")


if __name__ == "__main__":
    main()
