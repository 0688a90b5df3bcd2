"""cohort-timeline reads the whole of what release 0.1 wrote.

released/ has one run in both formats. The page's style and script, which no reader needs, have been cut out.
"""

import json
from pathlib import Path
from typing import Any

from support import BUILD, Result, ToolTest, main, run

RELEASED = Path(__file__).resolve().parent / "released"
TEXT = (RELEASED / "run.json").read_text(encoding="utf-8")


def contents(text: str) -> tuple[list[str], dict[str, Any]]:
    """The records and the metadata, less what merging renames or renumbers."""
    trace = json.loads(text)
    for device in trace["metadata"]["devices"]:
        device["name"] = device["name"].rpartition(": ")[2]
    events = [event for event in trace["traceEvents"] if event["ph"] == "X"]
    return sorted(repr((event["name"], event["args"] | {"index": None})) for event in events), trace["metadata"]


class ReleasedFiles(ToolTest):
    def merge(self, path: Path) -> Result:
        return run(BUILD / "bin/cohort-timeline", "merge", "-o", self.scratch / "out.json", path)

    def merge_text(self, text: str) -> Result:
        (self.scratch / "in.json").write_text(text, encoding="utf-8")
        return self.merge(self.scratch / "in.json")

    def merged(self, result: Result) -> tuple[list[str], dict[str, Any]]:
        self.succeeds(result)
        return contents((self.scratch / "out.json").read_text(encoding="utf-8"))

    def test_json(self) -> None:
        self.assertEqual(len(contents(TEXT)[0]), 11)
        self.assertEqual(self.merged(self.merge(RELEASED / "run.json")), contents(TEXT))

    def test_page(self) -> None:
        records, metadata = contents(TEXT)
        del metadata["span_names"][0]["name_hex"]  # A page has only the spelt name.
        self.assertEqual(self.merged(self.merge(RELEASED / "run.html")), (records, metadata))

    def test_members_in_another_order_and_with_more_beside_them(self) -> None:
        trace = json.loads(TEXT)
        for event in trace["traceEvents"]:
            event["notes"] = [{"args": {"core": 9}, "cat": "span"}, None, [True, -1.5]]
        self.assertEqual(self.merged(self.merge_text(json.dumps(trace, sort_keys=True))), contents(TEXT))

    def test_all_64_bits_of_a_number(self) -> None:
        def with_group(number: str) -> str:
            return TEXT.replace('"work_group":2,', f'"work_group":{number},')

        largest = str(2**64 - 1)
        for spelling in (largest, largest + ".0"):
            self.assertEqual(self.merged(self.merge_text(with_group(spelling))), contents(with_group(largest)))
        for wrong in (str(2**64), "-1", "1.5", '"2"'):
            self.fails(self.merge_text(with_group(wrong)), "damaged")

    def test_a_later_version_is_named_whatever_its_events_hold(self) -> None:
        later = TEXT.replace('"version":1', '"version":2').replace('"start_ns"', '"begin"')
        self.fails(self.merge_text(later), "version 2")


if __name__ == "__main__":
    main()
