"""Bad values of the COHORT_* variables, which cohort-info reads as any program does."""

from support import INFO, ToolTest, main, run


class Environment(ToolTest):
    def test_bad_value_is_named_with_what_is_allowed(self) -> None:
        for name, values, remedy in (
            ("DEVICE", ["gpu", "CPU", "cuda:", "cuda:-1", "cuda:0x", "sim:", "sim:arm"], "use cpu, cuda, cuda:N"),
            ("SUB_GROUP_SIZE", ["0", "3", "128", "-8", "8 ", "x"], "1, 2, 4, 8, 16, 32 or 64"),
            ("THREADS", ["0", "-1", "1.5", "4097", "99999999999999999999"], "from 1 to 4096"),
            ("TIMELINE_RECORDS", ["0", "many"], "from 1 to"),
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

    def test_empty_value_counts_as_unset(self) -> None:
        self.assertIn("(default 32)", self.succeeds(run(INFO, COHORT_DEVICE="", COHORT_SUB_GROUP_SIZE="")))


if __name__ == "__main__":
    main()
