"""The timeline's JSON, under a strict parser."""

import json
from decimal import Decimal
from typing import Any, NoReturn

from support import main
from synthetic import HOSTILE_KERNEL, HOSTILE_SPAN, SyntheticTest

LATE = 5_000_000_000

Json = dict[str, Any]


def refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def unique_keys(pairs: list[tuple[str, Any]]) -> Json:
    if len(dict(pairs)) != len(pairs):
        raise ValueError(f"repeated key in {pairs}")
    return dict(pairs)


def name_bytes(item: Json) -> bytes:
    return bytes.fromhex(item["name_hex"]) if "name_hex" in item else str(item["name"]).encode()


class Files(SyntheticTest):
    def load(self, scene: str) -> Json:
        text = self.write(scene, "json").read_bytes().decode("utf-8")
        document: Json = json.loads(
            text, parse_float=Decimal, parse_constant=refuse_constant, object_pairs_hook=unique_keys
        )
        return document

    def test_empty_trace_has_a_version_and_no_events(self) -> None:
        document = self.load("empty")
        self.assertEqual(document["traceEvents"], [])
        self.assertEqual(document["metadata"]["version"], 1)

    def test_whole_trace_is_recoverable(self) -> None:
        document = self.load("hostile")
        metadata = document["metadata"]

        def records(category: str, *fields: str) -> list[tuple[int, ...]]:
            keys = ("launch", "index", "work_group", "core", "start_ns", *fields)
            events = (event for event in document["traceEvents"] if event.get("cat") == category)
            return sorted(tuple(event["args"][key] for key in keys) for event in events)

        self.assertEqual((metadata["dropped_work_groups"], metadata["dropped_spans"]), (12, 1))
        self.assertEqual(
            [(name_bytes(item), item["cores"], item["clock_step_ns"]) for item in metadata["devices"]],
            [(b"<!--<script>", 2, 32), (b'"quoted\\" & \x1b[31m', 1, 1), (b"unused", 4, 1)],
        )
        self.assertEqual(
            [(name_bytes(item), item["device"], item["work_group_size"]) for item in metadata["launches"]],
            [(HOSTILE_KERNEL.encode(), 0, 64), (b"\xed\xa0\x80\n", 1, 1), (b"", 1, 1)],
        )
        self.assertEqual(
            [name_bytes(item) for item in metadata["span_names"]],
            [HOSTILE_SPAN.encode(), b"nul\0 bad\xff\xc0\xaf \xc3\xa9"],
        )
        self.assertEqual(
            records("work_group", "first_end_ns", "last_end_ns"),
            [
                (0, 0, 7, 900, LATE + 1, LATE + 700_002, LATE + 1_000_003),
                (0, 1, 2**64 - 1, 3, LATE, LATE, LATE),
                (1, 0, 0, 0, LATE + 5, LATE + 4, LATE + 3),
            ],
        )
        self.assertEqual(
            records("span", "end_ns", "span_name"),
            [
                (0, 0, 7, 900, LATE + 10, LATE + 900_000, 0),
                (0, 1, 7, 900, LATE + 500, LATE + 950_000, 1),
                (0, 2, 99, 5, LATE + 9, LATE + 8, 1),
            ],
        )

    def test_slices_lie_on_named_tracks_and_never_overlap(self) -> None:
        free_from: dict[tuple[int, int], Decimal] = {}
        slices = 0
        for event in self.load("gpu")["traceEvents"]:
            track = (event["pid"], event["tid"])
            if event["name"] == "thread_name":
                free_from[track] = Decimal(0)
            elif event["ph"] == "X":
                self.assertEqual(event["ts"] * 1000, event["args"]["start_ns"])
                self.assertGreaterEqual(event["ts"], free_from[track])
                free_from[track] = event["ts"] + event["dur"]
                slices += 1
        self.assertEqual(slices, 20_000)

    def test_page_for_a_million_groups_is_under_30_mb(self) -> None:
        for scene in ("million", "launches"):
            with self.subTest(scene):
                self.assertLess(self.write(scene, "html").stat().st_size, 30_000_000)
                self.assertIn("ran 1000000 work-groups", self.description)


if __name__ == "__main__":
    main()
