"""How SYCL_EXTERNAL functions become images, and the errors when one is missing. tests/linking runs them."""

import re
from pathlib import Path

from support import DRIVER, ToolTest, main, run

# Only the lowest layer is included, so each file is quick to compile.
PRELUDE = "#include <cohort/target/launch.hpp>\nSYCL_EXTERNAL int far(int);\n"
KERNEL = """struct entry {
  int* out;
  void operator()() const { *out = far(*out); }
};
void launch() { cohort::target::include_in_gpu_image(entry{}); }
"""
DEFINITION = "int far(int value) { return value + 1; }\n"
MAIN = "int main() {}\n"


class External(ToolTest):
    def compile(self, name: str, text: str, *flags: str) -> None:
        (self.scratch / f"{name}.cpp").write_text(PRELUDE + text)
        self.succeeds(self.cohort("--gpu=sm_90", "--keep=.", "-fPIC", *flags, "-c", f"{name}.cpp"))

    def test_archives_and_shared_libraries_link(self) -> None:
        # Here the host's code never calls the function, so only the image can draw it out of the archive.
        self.compile("caller", KERNEL + MAIN)
        self.compile("callee", DEFINITION)
        self.succeeds(run("ar", "rcs", "libfar.a", "callee.o", cwd=self.scratch))
        self.succeeds(self.cohort("-shared", "callee.o", "-o", "libfar.so"))
        for library in ("libfar.a", "./libfar.so"):
            self.succeeds(self.cohort("caller.o", library, "-o", "program"))
            self.succeeds(run("./program", cwd=self.scratch))
        toolkit = Path(re.findall(r"CUDA toolkit: (.*)", run(DRIVER, "--version").stdout)[0])
        cubins = ["caller.sm_90.cubin", "callee.sm_90.cubin"]
        self.succeeds(run(toolkit / "bin/nvlink", "-arch=sm_90", *cubins, "-o", "linked.cubin", cwd=self.scratch))

    def test_function_without_gpu_code_is_named(self) -> None:
        self.compile("caller", KERNEL + MAIN)
        self.compile("cpu_only", DEFINITION, "--gpu=none")
        self.fails(self.cohort("caller.o", "cpu_only.o"), "undefined", "far(int)", "sycl_external_gpu_code")

    def test_a_files_own_kernels_inline_its_functions(self) -> None:
        self.compile("both", KERNEL + DEFINITION)
        kernels, functions = ((self.scratch / f"both{part}.sm_90.ptx").read_text() for part in ("", ".external"))
        self.assertEqual((".entry" in kernels, "_Z3fari" in kernels), (True, False))
        self.assertEqual((".entry" in functions, "_Z3fari" in functions), (False, True))

    def test_only_what_may_recurse_asks_for_a_large_stack(self) -> None:
        relay = "SYCL_EXTERNAL int farther(int);\nint far(int value) { return farther(value) + 1; }\n"
        recursive = "int far(int value) { return value < 2 ? 1 : far(value - 1) ^ far(value - 2) * 3; }\n"
        for text, may_recurse in ((KERNEL, False), (DEFINITION, False), (relay, True), (recursive, True)):
            self.compile("stack", text)
            manifest = (self.scratch / "stack.fatbin.manifest").read_text()
            self.assertEqual("unbounded stack" in manifest, may_recurse, text)

    def test_a_function_is_checked_though_no_kernel_calls_it(self) -> None:
        (self.scratch / "allocates.cpp").write_text(PRELUDE + "int far(int value) { return *new int(value); }\n")
        self.fails(self.cohort("--gpu=sm_90", "-c", "allocates.cpp"), "far(int)", "manages the heap")


if __name__ == "__main__":
    main(needs_gpu_compiler=True)
