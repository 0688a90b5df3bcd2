"""Building programs with GPU code, and running them where there is no GPU."""

import os

from support import PROGRAMS, ToolTest, main, run


class GpuPrograms(ToolTest):
    def test_bad_architectures(self) -> None:
        source = PROGRAMS / "squares.cpp"
        for value in ("90", "sm_60", "gfx90a", "sm_90x", "sm_90,,sm_80", "sm_90,native"):
            with self.subTest(value):
                self.fails(self.cohort(f"--gpu={value}", source), "not an architecture", "sm_70 and later")
        self.fails(self.cohort("--gpu=sm_99", source), "sm_99", "sm_90")
        self.fails(self.cohort("--gpu=native", source), "--gpu=native", "--gpu=sm_90", "--gpu=none")

    def test_unusable_places(self) -> None:
        source = PROGRAMS / "squares.cpp"
        os.mkfifo(self.scratch / "pipe.cpp")
        self.fails(self.cohort("--gpu=sm_90", "pipe.cpp"), "Put it in a file")
        self.fails(self.cohort("--gpu=sm_90", source, TMPDIR=str(self.scratch / "missing")), "Set TMPDIR")
        self.fails(self.cohort("--gpu=sm_90", f"--keep={source}", source), "--keep", "Name a writable directory")

    def test_two_architectures_fall_back_to_the_cpu(self) -> None:
        temporary = self.scratch / "temporary"
        temporary.mkdir()
        flags = ["--gpu=sm_90,sm_80", "-Wall", "-Werror", "-g", "-O1", f"-ffile-prefix-map={PROGRAMS}=."]
        self.succeeds(self.cohort(*flags, PROGRAMS / "squares.cpp", "-o", "squares", TMPDIR=str(temporary)))
        self.assertEqual(list(temporary.iterdir()), [])
        program = self.scratch / "squares"
        for architecture in (b"sm_80", b"sm_90"):
            self.assertTrue(b"-arch " + architecture in program.read_bytes(), architecture)
        self.assertEqual(self.succeeds(run(program)), "cpu 285\n")
        self.fails(run(program, COHORT_DEVICE="cuda"), "COHORT_DEVICE=cuda", "sim:nvidia")

    def test_static_kernels_of_one_name_stay_apart(self) -> None:
        source = PROGRAMS / "static_kernel.cpp"
        for name, value in (("first", 1111), ("second", 2222)):
            flags = ["--gpu=sm_90", f"--keep={name}", "-D", f"VALUE={value}"]
            self.succeeds(self.cohort(*flags, "-c", source, "-o", f"{name}.o"))
            self.assertIn(str(value), (self.scratch / name / "static_kernel.sm_90.ptx").read_text())
        (self.scratch / "main.cpp").write_text("int main() {}\n")
        self.succeeds(self.cohort("--gpu=sm_90", "main.cpp", "first.o", "second.o", "-o", "both"))
        self.assertCountEqual(self.succeeds(run(self.scratch / "both")).split(), ["1111", "2222"])


if __name__ == "__main__":
    main(needs_gpu_compiler=True)
