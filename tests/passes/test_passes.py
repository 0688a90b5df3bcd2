"""What the GPU's pass is given, and what it has to say."""

import re
from pathlib import Path

from support import DRIVER, ToolTest, main, run

HERE = Path(__file__).resolve().parent

# Only the lowest layer is included, so each file is quick to compile.
KERNEL = """#include <cohort/target/launch.hpp>
struct entry {{
  float* data;
  void operator()() const {{ {} }}
}};
void launch() {{ cohort::target::include_in_gpu_image(entry{{}}); }}
"""


class Passes(ToolTest):
    def ptx_of(self, body: str, *flags: str) -> str:
        (self.scratch / "kernel.cpp").write_text(KERNEL.format(body))
        result = self.cohort("--gpu=sm_90", "--keep=.", *flags, "-c", "kernel.cpp")
        self.assertEqual(self.succeeds(result) + result.stderr, "")
        return (self.scratch / "kernel.sm_90.ptx").read_text()

    def test_disagreements_are_refused_at_their_lines(self) -> None:
        source = HERE / "disagreements.cpp"
        lines = enumerate(source.read_text().splitlines(), 1)
        expected = {number: line.split("// error: ")[1] for number, line in lines if "// error: " in line}
        result = self.cohort("--gpu=sm_80,sm_90", "-fsyntax-only", source)
        self.fails(result)
        errors = re.findall(r"disagreements.cpp:(\d+):\d+: error: (.*)", result.stderr)
        found = {int(line): text for line, text in errors}
        self.assertEqual(found.keys(), expected.keys(), result.stderr)
        for number, part in expected.items():
            self.assertIn(part, found[number])

    def test_assembly_that_ptxas_refuses_is_named_by_its_line(self) -> None:
        statements = '\nasm volatile("membar.gl;");\nasm volatile("membar.gl;\\nno.such.instruction;");\n'
        (self.scratch / "kernel.cpp").write_text(KERNEL.format(statements))
        result = self.cohort("--gpu=sm_90", "-O2", "-c", "kernel.cpp")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("known instruction", result.stderr)
        self.assertEqual(re.findall(r"(\S+): note: line \d+ of the PTX", result.stderr), ["kernel.cpp:6"])

    def test_floating_point_flags_and_pragmas(self) -> None:
        is_nan = "data[0] = __builtin_isnan(data[1] + data[2]);"
        self.assertRegex(self.ptx_of(is_nan, "-ffast-math", "-fno-finite-math-only"), r"setp\.n(an|um)")

        product = "const float product = data[1] * data[2]; data[0] = product + data[3];"
        self.assertIn("fma.rn", self.ptx_of(product))
        # Without .rn, ptxas would fuse them.
        self.assertIn("mul.rn", self.ptx_of(f"\n#pragma clang fp contract(off)\n{product}"))
        self.assertIn("mul.rn", self.ptx_of(product, "-ffp-contract=off"))

        square = "auto& z = *reinterpret_cast<_Complex float*>(data); z = z * z;"
        self.assertNotRegex(self.ptx_of(square, "-fcx-limited-range"), r"setp\S*\.f(32|64)")

    def test_flags_for_the_host_alone_do_no_harm(self) -> None:
        body = "__builtin_memcpy(data, data + 100, 80); for (int i = 0; i < data[99]; ++i) data[i] += 1;"
        for flags in (
            "-fstack-protector-all -fcf-protection -Wp,-D_FORTIFY_SOURCE=2 -frecord-gcc-switches -mtune=generic -pipe",
            "-fsanitize=address,undefined -fopenmp -fprofile-instr-generate -fcoverage-mapping -finstrument-functions",
            "-flto=thin -fwhole-program-vtables -falign-loops=32 -fno-builtin -ffreestanding -ftime-trace",
            "-g3 -gsplit-dwarf --coverage -pg -fveclib=libmvec -Wa,--noexecstack -MJ entry.json -Wall -Werror",
        ):
            with self.subTest(flags):
                self.assertIn(".entry", self.ptx_of(body, *flags.split()))

    def test_response_files_are_read_as_clang_reads_them(self) -> None:
        for directory in ("a b", "x y", "c d"):
            (self.scratch / directory).mkdir()
            (self.scratch / directory / f"{directory[0]}.hpp").write_text(f"#define {directory[0].upper()} 1\n")
        (self.scratch / "inner").write_bytes("\ufeff-I c\\ d\r\n--gpu=sm_90\r\n".encode())
        (self.scratch / "outer").write_text("""-I"a b" -I 'x y' -DS=\\"hi\\" @inner""")
        includes = "".join(f'#include "{name}.hpp"\n' for name in "axc")
        (self.scratch / "words.cpp").write_text(f"{includes}static_assert(A + X + C + sizeof S == 6);\n")
        result = self.cohort("-v", "@outer", "-c", "words.cpp")
        self.succeeds(result)
        self.assertIn("--gpu-name=sm_90", result.stderr)

    def test_a_command_too_long_for_the_system(self) -> None:
        (self.scratch / "long").write_text(f"-DLONG={'1+' * 100000}1")
        self.assertIn(".entry", self.ptx_of("data[0] = 1;", "@long"))

    def test_each_diagnostic_is_shown_once(self) -> None:
        (self.scratch / "noisy.cpp").write_text(
            "#warning everywhere\n#ifdef __SYCL_DEVICE_ONLY__\n#warning for every GPU\n#if __SYCL_CUDA_ARCH__ == 900\n"
            "#warning for one GPU\n#endif\n#ifdef FAIL\n#error refused\n#endif\n#else\n#warning for the host\n#endif\n"
        )
        for phase in ("-c", "-fsyntax-only", "-E"):
            with self.subTest(phase):
                result = self.cohort("--gpu=sm_80,sm_90", phase, "noisy.cpp")
                self.succeeds(result)
                shown = re.findall(r"warning: ([\w ]+) \[", result.stderr)
                self.assertCountEqual(shown, ["everywhere", "for every GPU", "for one GPU", "for the host"])
                result = self.cohort("--gpu=sm_80,sm_90", phase, "-DFAIL", "noisy.cpp")
                self.fails(result, "noisy.cpp:8:2: error: refused")
                self.assertEqual(result.stderr.count("warning: everywhere"), 1)
        self.assertEqual(self.cohort("--gpu=sm_90", "-w", "-c", "noisy.cpp").stderr, "")

    def test_other_languages_and_forms(self) -> None:
        (self.scratch / "plain.c").write_text("int main(void) { int class = 0; return class; }\n")
        self.succeeds(self.cohort("--gpu=sm_90", "-x", "c", "plain.c", "-o", "plain"))
        self.ptx_of("data[0] = 1;", "-save-temps", "--std=c++17")
        self.assertIn(b".nv_fatbin", (self.scratch / "kernel.o").read_bytes())
        self.fails(self.cohort("--gpu=sm_90", "-c", "kernel.ii"), "preprocessed file", "--gpu=none")
        self.fails(self.cohort("kernel.cpp", "-x", "c", "plain.c"), "plain.c is C", "a command of its own")
        self.fails(self.cohort("-fopenmp", "-fopenmp-targets=nvptx64", "kernel.cpp"), "files of their own")

    def test_a_program_links_with_link_time_optimisation(self) -> None:
        (self.scratch / "whole.cpp").write_text("#include <sycl/detail/module.hpp>\nint main() {}\n")
        for flag in ("-flto", "-flto=thin"):
            self.succeeds(self.cohort("--gpu=sm_90", "-O2", flag, "whole.cpp", "-o", "whole"))
            self.succeeds(run(self.scratch / "whole"))

    def test_every_architecture_of_the_toolkit(self) -> None:
        refusal = self.cohort("--gpu=sm_999", "kernel.cpp")
        self.fails(refusal, "cannot build for sm_999", "--cuda-path")
        architectures = refusal.stderr.split("one of:")[1].split()
        self.assertIn("sm_90", architectures)
        (self.scratch / "empty.cpp").touch()
        self.succeeds(self.cohort(f"--gpu={','.join(architectures)}", "-c", "empty.cpp"))

    def test_a_failure_is_seen_though_child_processes_are_ignored(self) -> None:
        (self.scratch / "broken.cpp").write_text("nonsense")
        script = 'trap "" CHLD; exec "$0" --gpu=none -c broken.cpp'
        self.fails(run("bash", "-c", script, DRIVER, cwd=self.scratch), "nonsense")


if __name__ == "__main__":
    main(needs_gpu_compiler=True)
