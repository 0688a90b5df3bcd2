"""Crosses compiler flags, link modes and guarded lambdas, and looks for any disagreement between the passes.

Each program runs on the CPU, and on the GPU if there is one. It also runs on the stand-in driver, which prints the
symbol and the captures of each launch, and the PTX of that symbol is then evaluated.

SEEDS=first-last chooses the programs. KEEP=directory keeps them.
"""

import os
import random
import re
import shutil
import subprocess
from pathlib import Path

from program_generator import VALUES_PER_KERNEL, Generator
from ptx_reader import capture_bytes, stores_of
from support import STAND_IN, ToolTest, main, run

FLAGS = [
    ["-O1", "-O2", "-O3", "-Os"],
    ["--gpu=sm_90", "--gpu=sm_90", "-fsycl -fsycl-targets=nvidia_gpu_sm_90", "--gpu=sm_80,sm_90"],
    ["", "-fopenmp", "-fopenmp", "-fopenmp-simd"],
    ["", "-DMODE", "--define-macro=MODE", "-Wp,-DMODE", "-Xclang -DMODE", "-DMODE --undefine-macro MODE", "@flags"],
    ["", "-std=c++17", "--std=c++23", "-std=gnu++20"],
    ["", "-ffast-math", "-ffast-math -fno-finite-math-only", "-ffp-model=strict"],
    ["", "-fno-signed-char", "-funsigned-char -fsigned-char", "-fshort-wchar", "-fshort-enums", "-fno-char8_t"],
    ["", "-fsanitize=address", "-fstack-protector-strong", "-flto", "-g", "-fno-rtti", "-fno-builtin"],
    ["", "-march=x86-64-v2" if os.uname().machine == "x86_64" else "", "-pthread", "-DNDEBUG", "-include forced.hpp"],
    ["", "-fvisibility=hidden", "-save-temps", "-ffunction-sections -Wl,--gc-sections"],
]
LINK_MODES = ["object", "static runtime", "archive", "shared library", "loaded library"]
# The programs free nothing, and NVIDIA's driver needs the addresses that ASan would protect.
UNDER_ASAN = {"ASAN_OPTIONS": "detect_leaks=0:protect_shadow_gap=0"}
CALLER = 'extern "C" void run_kernels(int);\nint main(int one, char**) { run_kernels(one); }\n'
LOADER = """#include <dlfcn.h>
int main(int one, char**) {
  void* const library = dlopen("./kernels.so", RTLD_NOW);
  reinterpret_cast<void (*)(int)>(dlsym(library, "run_kernels"))(one);
  return dlclose(library);
}
"""


class Agreement(ToolTest):
    def build(self, seed: int) -> None:
        dice = random.Random(seed)
        flags = " ".join(dice.choice(choices) for choices in FLAGS).split()
        mode = LINK_MODES[seed % len(LINK_MODES)]
        print(f"Seed {seed}: {mode}, {' '.join(flags)}", flush=True)
        for name, text in (
            ("kernels.cpp", Generator(dice).program()),
            ("main.cpp", LOADER if mode == "loaded library" else CALLER),
            ("flags", "'-D' MO\\DE"),
            ("forced.hpp", "#define FORCED\n"),
        ):
            (self.scratch / name).write_text(text)
        position = ["-fPIC"] if "library" in mode else []
        self.succeeds(self.cohort(*flags, *position, "-w", "--keep=.", "-c", "kernels.cpp"))
        kernels = ["kernels.o", "-static-libcohort"] if mode == "static runtime" else ["kernels.o"]
        if mode == "archive":
            self.succeeds(run("ar", "rcs", "kernels.a", "kernels.o", cwd=self.scratch))
            kernels = ["kernels.a"]
        elif "library" in mode:
            self.succeeds(self.cohort(*flags, "-shared", "kernels.o", "-o", "kernels.so"))
            kernels = ["./kernels.so"] if mode == "shared library" else ["-ldl"]
        self.succeeds(self.cohort(*flags, "--gpu=none", "main.cpp", *kernels, "-o", "program"))

    def check_gpu_code(self, wanted: list[list[int]]) -> None:
        for path in self.scratch.glob("kernels.sm_*.ptx"):
            ptx = path.read_text()
            sizes = " ".join(f"{symbol} {size}" for symbol, size in capture_bytes(ptx).items())
            result = run("./program", cwd=self.scratch, STAND_IN_CAPTURES=sizes, **UNDER_ASAN, **STAND_IN)
            self.succeeds(result)
            stored = []
            for symbol, captures in re.findall(r"stand-in: launch of (\w+) with (\w+)", result.stderr):
                words = stores_of(ptx, symbol, bytes.fromhex(captures))
                stored.append([words[min(words) + 8 * place] for place in range(VALUES_PER_KERNEL)])
            self.assertEqual(stored, wanted, path.name)

    def check(self, seed: int) -> None:
        for path in self.scratch.iterdir():
            path.unlink()
        self.build(seed)
        if "KEEP" in os.environ:
            shutil.copytree(self.scratch, Path(os.environ["KEEP"], str(seed)))
        on_cpu = self.succeeds(run("./program", cwd=self.scratch, **UNDER_ASAN))
        self.assertNotIn("wrong", on_cpu)
        wanted = [[int(word) for word in line.split()[1:]] for line in on_cpu.splitlines()]
        self.assertGreaterEqual(len(wanted), 20)
        self.check_gpu_code(wanted)
        # On this machine's own best device.
        environment = os.environ | UNDER_ASAN
        anywhere = subprocess.run("./program", cwd=self.scratch, env=environment, capture_output=True, text=True)
        self.assertEqual(self.succeeds(anywhere), on_cpu)

    def test_seeds(self) -> None:
        first, last = os.environ.get("SEEDS", "1-5").split("-")
        for seed in range(int(first), int(last) + 1):
            with self.subTest(seed=seed):
                self.check(seed)


if __name__ == "__main__":
    main(needs_gpu_compiler=True)
