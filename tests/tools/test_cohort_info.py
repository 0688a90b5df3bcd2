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

    def test_usage(self) -> None:
        self.assertIn("Usage", self.succeeds(run(INFO, "--help")))
        refused = run(INFO, "--all")
        self.assertEqual(refused.returncode, 2)
        self.assertIn("Usage", refused.stderr)


if __name__ == "__main__":
    main()
