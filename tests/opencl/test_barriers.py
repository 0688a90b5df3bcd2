"""The search for barriers that can be missed finds them."""

import unittest

from barriers import partial_barriers

HEAD = """
OpEntryPoint Kernel %k "k"
OpDecorate %ids BuiltIn LocalInvocationId
%two = OpConstant %int 2
%start = OpLabel
%id = OpLoad %int %ids
%own = OpULessThan %bool %id %two
%same = OpULessThan %bool %parameter %two
"""
BARRIER = "OpControlBarrier %two %two %two"


def count(*lines: str) -> int:
    return partial_barriers(HEAD + "\n".join(lines))


class Barriers(unittest.TestCase):
    def test_after_a_return(self) -> None:
        for condition, expected in (("%own", 1), ("%same", 0)):
            fork = f"OpBranchConditional {condition} %gone %stay"
            self.assertEqual(count(fork, "%gone = OpLabel", "OpReturn", "%stay = OpLabel", BARRIER, "OpReturn"), expected)

    def test_after_a_branch_has_joined(self) -> None:
        arm = ("OpBranchConditional %own %arm %join", "%arm = OpLabel", "OpBranch %join", "%join = OpLabel")
        self.assertEqual(count(*arm, BARRIER, "OpReturn"), 0)
        chosen = ("%way = OpPhi %bool %true %arm %false %start", "OpBranchConditional %way %wait %end")
        self.assertEqual(count(*arm, *chosen, "%wait = OpLabel", BARRIER, "OpBranch %end", "%end = OpLabel", "OpReturn"), 1)

    def test_in_a_loop(self) -> None:
        for condition, expected in (("%own", 1), ("%same", 0)):
            loop = ("OpBranch %loop", "%loop = OpLabel", BARRIER, f"OpBranchConditional {condition} %loop %end")
            self.assertEqual(count(*loop, "%end = OpLabel", "OpReturn"), expected)

    def test_after_a_loop_of_its_own_length(self) -> None:
        loop = ("OpBranch %loop", "%loop = OpLabel", "%turn = OpPhi %bool %true %start %false %loop")
        after = ("OpBranchConditional %own %loop %after", "%after = OpLabel", "%fixed = OpPhi %bool %true %loop")
        for condition, expected in (("%turn", 1), ("%fixed", 0)):
            fork = (f"OpBranchConditional {condition} %wait %end", "%wait = OpLabel", BARRIER, "OpBranch %end")
            self.assertEqual(count(*loop, *after, *fork, "%end = OpLabel", "OpReturn"), expected)


if __name__ == "__main__":
    unittest.main()
