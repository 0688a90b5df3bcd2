"""The plugin in a clang that it was not built for. A preloaded library makes this clang pose as one."""

import re
import shutil

from support import BUILD, CXX, ToolTest, can_build_gpu_code, main, run

PLUGIN = BUILD / "lib/cohort/cohort-plugin.so"
POSE = """
#include <stdio.h>
#include <stdlib.h>
void LLVMGetVersion(unsigned* a, unsigned* b, unsigned* c) { sscanf(getenv("VERSION"), "%u.%u.%u", a, b, c); }
"""


class PluginVersion(ToolTest):
    def setUp(self) -> None:
        (self.scratch / "empty.cpp").write_text("int main() {}")
        (self.scratch / "pose.c").write_text(POSE)
        self.succeeds(run(CXX, "-x", "c", "-shared", "-fPIC", "pose.c", "-o", "pose.so", cwd=self.scratch))
        self.clang = re.findall(r"compiler: (.*)", self.cohort("--version").stdout)[0]
        self.release = run(self.clang, "-dumpversion").stdout.rpartition(".")[0]

    def test_another_release_is_refused_by_name(self) -> None:
        for version in ("19.1.7", "23.1.0", f"{self.release}0.0"):
            pose = {"LD_PRELOAD": "./pose.so", "VERSION": version}
            parts = (f"built for clang {self.release}, but clang {version} loaded it", "--cxx=")
            for gpu in ["none", "sm_90"] if can_build_gpu_code() else ["none"]:
                self.fails(self.cohort(f"--gpu={gpu}", "-c", "empty.cpp", **pose), *parts)
            for option in ("-fplugin", "-fpass-plugin"):
                self.fails(run(self.clang, f"{option}={PLUGIN}", "-c", "empty.cpp", cwd=self.scratch, **pose), *parts)

    def test_another_patch_is_accepted(self) -> None:
        self.succeeds(self.cohort("-c", "empty.cpp", LD_PRELOAD="./pose.so", VERSION=f"{self.release}.99"))

    def test_the_plugin_names_its_missing_part(self) -> None:
        alone = shutil.copy(PLUGIN, self.scratch)
        self.fails(run(self.clang, f"-fplugin={alone}", "-c", "empty.cpp", cwd=self.scratch), "Keep cohort-passes.so")


if __name__ == "__main__":
    main()
