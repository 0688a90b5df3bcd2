"""Bad values of the COHORT_* variables, which cohort-info reads as any program does."""

import re

from support import INFO, ROOT, ToolTest, main, run


class Environment(ToolTest):
    def test_bad_value_is_named_with_what_is_allowed(self) -> None:
        for name, values, remedy in (
            ("DEVICE", ["gpu", "CPU", "cuda:", "cuda:-1", "cuda:0x", "sim:", "sim:arm"], "use cpu, cuda, cuda:N"),
            ("SUB_GROUP_SIZE", ["0", "3", "128", "-8", "8 ", "x"], "1, 2, 4, 8, 16, 32 or 64"),
            ("THREADS", ["0", "-1", "1.5", "4097", "99999999999999999999"], "from 1 to 4096"),
            ("TIMELINE_RECORDS", ["0", "many"], "from 1 to"),
            ("GPU_STACK", ["16", "64K", "524289"], "from 1024 to 524288"),
            ("CHECK", ["2", "yes"], "use 0 or 1"),
            ("SEED", ["-1", "x", "18446744073709551616"], "from 0 to"),
            ("SPIN_LIMIT", ["0", "1s"], "from 1 to"),
            ("TIMELINE", ["trace.txt"], ".html or .json"),
            ("TIMELINE", [str(self.scratch / "missing/trace.html")], "name a writable place"),
        ):
            for value in values:
                with self.subTest(name, value=value):
                    self.fails(run(INFO, cwd=self.scratch, **{f"COHORT_{name}": value}), f"{name}={value}", remedy)

    def test_simulated_gpu_has_only_its_vendors_sizes(self) -> None:
        self.fails(run(INFO, COHORT_DEVICE="sim:amd", COHORT_SUB_GROUP_SIZE="32"), "=32", "only 64", "Unset")

    def test_missing_gpu(self) -> None:
        for value in ("cuda", "cuda:3"):
            self.fails(run(INFO, COHORT_DEVICE=value), f"COHORT_DEVICE={value}", "sim:nvidia")

    def test_oneapi_device_selector(self) -> None:
        self.assertRegex(self.succeeds(run(INFO, ONEAPI_DEVICE_SELECTOR="opencl:cpu")), "^cpu: ")
        for value, remedy in (("cuda", "BACKEND:DEVICES"), ("cuda:gpu:0", "BACKEND:DEVICES"), ("cuda:", "a number"),
                              ("nvidia:0", "Use cuda"), ("cuda:0,x", "'x'"), ("level_zero:*", "opencl:cpu"),
                              ("cuda:0", "sim:nvidia")):
            with self.subTest(value):
                self.fails(run(INFO, ONEAPI_DEVICE_SELECTOR=value), f"ONEAPI_DEVICE_SELECTOR={value}", remedy)
        self.fails(run(INFO, ONEAPI_DEVICE_SELECTOR="cuda:0", COHORT_CHECK="1"), "only on the CPU")

    def test_misspelt_name_gets_the_nearest(self) -> None:
        for given, meant in (("COHORT_DEVCIE", "DEVICE"), ("COHORT_NUM_THREADS", "THREADS"), ("cohort_check", "CHECK"),
                             ("COHORT_SUBGROUP_SIZE", "SUB_GROUP_SIZE"), ("COHORT_STACK", "GPU_STACK"),
                             ("COHORT_TIMELINE_RECORD", "TIMELINE_RECORDS"), ("COHRT_SEED", "SEED")):
            with self.subTest(given):
                self.assertRegex(run(INFO, cwd=self.scratch, **{given: "1"}).stderr,
                                 f"^cohort: {given} .* COHORT_{meant}\\?\n$")

    def test_names_of_the_build_are_left_alone(self) -> None:
        names = {"COHORT_ROOT", "COHORT_DIR", "COHORT_HOME", "COHORT_SIZE"}
        for path in (ROOT / "CMakeLists.txt", *ROOT.glob("cmake/*"), *ROOT.glob("scripts/*")):
            names.update(re.findall(r"\bCOHORT_[A-Z0-9_]+", path.read_text()) if path.is_file() else [])
        self.assertEqual(run(INFO, cwd=self.scratch, **dict.fromkeys(names - self.names_read(), "1")).stderr, "")

    def names_read(self) -> set[str]:
        sources = "".join(path.read_text() for path in ROOT.glob("src/**/*.cpp") if path.name != "misspelling.cpp")
        return set(re.findall(r'"(COHORT_[A-Z_]+)"', sources))

    def test_every_name_is_documented_and_can_be_suggested(self) -> None:
        documented = re.findall(r"^\| `(COHORT_\w+)` \|", (ROOT / "docs/devices.md").read_text(), re.MULTILINE)
        self.assertCountEqual(documented, self.names_read())
        messages = run(INFO, cwd=self.scratch, **{name + "X": "1" for name in documented}).stderr
        self.assertCountEqual(re.findall(r"mean (\w+)", messages), documented)

    def test_empty_value_counts_as_unset(self) -> None:
        self.assertIn("(default 32)", self.succeeds(run(INFO, COHORT_DEVICE="", COHORT_SUB_GROUP_SIZE="")))


if __name__ == "__main__":
    main()
