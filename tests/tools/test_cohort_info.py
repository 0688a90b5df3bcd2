"""cohort-info."""

from support import INFO, ToolTest, main, run


class CohortInfo(ToolTest):
    def test_describes_the_cpu_and_says_why_there_is_no_gpu(self) -> None:
        report = self.succeeds(run(INFO, COHORT_THREADS="3", COHORT_SUB_GROUP_SIZE="8"))
        self.assertRegex(report, r"^cpu: \S")
        self.assertRegex(report, r"compute units +3\n")
        self.assertRegex(report, r"sub-group sizes +4, 8 \(default 8\)")
        self.assertRegex(report, r"topology +\S")
        self.assertRegex(report, r"No GPU: .*sim:nvidia")

    def test_describes_each_simulated_gpu(self) -> None:
        for vendor, lanes in (("NVIDIA", 32), ("AMD", 64), ("Intel", 16)):
            with self.subTest(vendor):
                report = self.succeeds(run(INFO, COHORT_DEVICE=f"sim:{vendor.lower()}"))
                self.assertIn(f"Simulated {vendor} GPU", report)
                self.assertRegex(report, rf"vendor +{vendor}{'[(]R[)]' * (vendor == 'Intel')} Corporation\n")
                self.assertIn(f"(default {lanes})", report)
                self.assertNotIn("No GPU", report)

    def test_self_test_runs_every_check_on_the_chosen_device(self) -> None:
        for device, lanes in (("cpu", 32), ("sim:amd", 64)):
            with self.subTest(device):
                report = self.succeeds(run(INFO, "--self-test", COHORT_DEVICE=device))
                self.assertIn(f"Self-test with sub-groups of {lanes}\n", report)
                self.assertGreaterEqual(report.count(" right\n"), 12)
                self.assertRegex(report, r"Self-test of \S+: passed")

    def test_self_test_ends_a_check_at_its_time_limit(self) -> None:
        late = run(INFO, "--self-test=0.001")
        self.assertEqual(late.returncode, 1)
        self.assertRegex(late.stdout, r"no answer within 0.001 s\n(.|\n)*Self-test of \S+: FAILED")
        for bad in ("--self-test=", "--self-test=0", "--self-test=5s", "--self-test=nan"):
            self.assertEqual(run(INFO, bad).returncode, 2, bad)

    def test_usage(self) -> None:
        self.assertIn("Usage", self.succeeds(run(INFO, "--help")))
        refused = run(INFO, "--all")
        self.assertEqual(refused.returncode, 2)
        self.assertIn("Usage", refused.stderr)


if __name__ == "__main__":
    main()
