"""Tangles cost other kernels nothing, hide no race, and say where they cannot be exact."""

import re
import unittest

from support import DRIVER, PROGRAMS, ToolTest, can_build_gpu_code, main, run


def functions_in(code: str, pattern: str) -> dict[str, str]:
    """Each function's body, less comments and the numbers that count through the file."""
    plain = re.sub(r"(?m)\s*(//|; ).*$", "", code)
    plain = re.sub(r"\.\d+\b|(?:[!#]|BB|__local_depot|callseq )\d+", "", plain)
    return dict(re.findall(pattern, plain, re.MULTILINE | re.DOTALL))


@unittest.skipIf("library route only" in run(DRIVER, "--version").stdout, "Cohort was built without its plugin")
class Tangles(ToolTest):
    def code_with(self, *flags: str) -> dict[str, str]:
        """At -O0, where whatever the passes had added would still be seen."""
        gpu = "--gpu=sm_90" if can_build_gpu_code() else "--gpu=none"
        source = PROGRAMS / "shared_helper.cpp"
        self.succeeds(self.cohort(gpu, "--keep=.", "-O0", "-S", "-emit-llvm", *flags, source, "-o", "host.ll"))
        found = functions_in((self.scratch / "host.ll").read_text(), r"^define [^@]*@(_Z\S+?)\((.*?)^}")
        if can_build_gpu_code():
            ptx = (self.scratch / "shared_helper.sm_90.ptx").read_text()
            bodies = functions_in(ptx, r"^[^\n]*\.(?:func|entry) [^\n]*?(_Z\w+)\([^;{]*\{(.*?)^}")
            found |= {f"gpu {name}": body for name, body in bodies.items()}
        return found

    def test_a_kernel_without_tangles_has_the_same_code_beside_one_with(self) -> None:
        alone = self.code_with()
        beside = self.code_with("-DWITH_TANGLE")
        for prefix in ["_Z", "gpu "] if can_build_gpu_code() else ["_Z"]:
            for part in ("plain_kernel", "shared_helper"):
                self.assertTrue(any(name.startswith(prefix) and part in name for name in alone), prefix + part)
            self.assertTrue(any(name.startswith(prefix) and "vote_on_way" in name for name in beside))
        for name, body in alone.items():
            self.assertNotIn("vote_on_way", name)
            self.assertEqual(body, beside.get(name), name)

    def test_limits_are_reported_and_votes_hide_no_race(self) -> None:
        built = self.cohort("--gpu=none", "--races", "-O0", PROGRAMS / "tangle_limits.cpp", "-o", "limits")
        self.succeeds(built)
        self.assertEqual(built.stderr.count("may not be exact"), 3, built.stderr)
        for function, cause in (
            ("for_other_files", "from another file"),
            ("into_loop", "jumps into the middle of a loop"),
            ("catching", "catches an exception"),
        ):
            self.assertRegex(built.stderr, rf"tangle_limits.cpp:\d+:\d+: warning: .*{function}.*{cause}")
        self.assertEqual(self.succeeds(run(self.scratch / "limits")), "32 sound\n")
        racing = run(self.scratch / "limits", "race")
        self.assertNotEqual(racing.returncode, 0)
        self.assertIn("[data-race]", racing.stderr)


if __name__ == "__main__":
    main()
