"""cohort-timeline merge, on files that the writers made and on damaged ones."""

import gzip
import json
import random
from pathlib import Path
from typing import Any

from support import BUILD, Result, ToolTest, main, run

# As the first release wrote it, with no rank and no origin.
RELEASED = """{"traceEvents":[
{"ph":"M","pid":1,"tid":0,"name":"process_name","args":{"name":"GPU"}},
{"ph":"X","pid":1,"tid":1,"ts":1.024,"dur":20.480,"cat":"work_group","name":"solve","args":{"work_group":7,"core":3,\
"start_ns":1024,"first_end_ns":20000,"last_end_ns":21504,"launch":0,"index":0}},
{"ph":"X","pid":1,"tid":2,"ts":2.048,"dur":4.096,"cat":"span","name":"gather","args":{"work_group":7,"core":3,\
"start_ns":2048,"end_ns":6144,"span_name":0,"launch":0,"index":0}}],
"metadata":{"format":"cohort-timeline","version":1,"dropped_work_groups":2,"dropped_spans":0,
"devices":[
{"name":"GPU","cores":132,"clock_step_ns":32}],
"launches":[
{"name":"solve","device":0,"work_group_size":256}],
"span_names":[
{"name":"gather"}]}}
"""


def records(path: Path) -> list[str]:
    """Each record with the names that its indices stand for."""
    trace = json.loads(path.read_text())
    described = []
    for record in (event["args"] for event in trace["traceEvents"] if event["ph"] == "X"):
        launch = trace["metadata"]["launches"][record["launch"]]
        device = trace["metadata"]["devices"][launch["device"]]
        span = trace["metadata"]["span_names"][record["span_name"]] if "span_name" in record else None
        numbers = {key: value for key, value in record.items() if key not in ("launch", "index", "span_name")}
        described.append(repr((numbers, launch, device["cores"], device["clock_step_ns"], span)))
    return sorted(described)


class Merge(ToolTest):
    def merge(self, *arguments: str | Path) -> Result:
        return run(BUILD / "bin/cohort-timeline", "merge", *arguments, cwd=self.scratch)

    def synthetic(self, scene: str, suffix: str) -> Path:
        path = self.scratch / f"{scene}.{suffix}"
        self.succeeds(run(BUILD / "tests/write_synthetic", scene, path))
        return path

    def released(self, name: str, **metadata: Any) -> str:
        trace = json.loads(RELEASED)
        trace["metadata"] |= metadata
        (self.scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (self.scratch / name).write_text(json.dumps(trace, indent=1) if metadata else RELEASED)
        return name

    def test_both_formats_keep_every_record(self) -> None:
        # A page clamps the hostile scene's backward times, and spells out its names.
        for scene, suffix in (("cpu", "json"), ("cpu", "html"), ("hostile", "json"), ("empty", "html")):
            with self.subTest(scene, suffix=suffix):
                self.succeeds(self.merge("-o", "out.json", self.synthetic(scene, suffix)))
                self.assertEqual(records(self.scratch / "out.json"), records(self.synthetic(scene, "json")))

    def test_files_open_however_they_were_saved(self) -> None:
        expected = records(self.synthetic("cpu", "json"))
        for suffix in ("json", "html"):
            text = self.synthetic("cpu", suffix).read_text().replace('plain">', 'plain">\n  ')
            text = text.replace("Cohort timeline</title>", "Bië 35 ℃</title>").replace('"core":0,', '"core":0.0,')
            for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
                with self.subTest(suffix, encoding=encoding):
                    saved = self.scratch / f"saved.{suffix}"
                    saved.write_text("\ufeff\n" + text, encoding=encoding, newline="\r\n")
                    self.succeeds(self.merge("-o", "out.json", saved))
                    self.assertEqual(records(self.scratch / "out.json"), expected)
        (self.scratch / "packed.json").write_bytes(gzip.compress(RELEASED.encode()))
        self.fails(self.merge("-o", "out.json", "packed.json"), "gunzip")

    def test_ranks_are_ordered_and_aligned(self) -> None:
        origin = 1_800_000_000_000_000_001
        files = [
            self.released("a.json", rank=10, origin_unix_ns=origin),
            self.released("b.json", rank=2, origin_unix_ns=origin + 500, span_names=[{"name": "é𝄞"}]),
            self.released("old.json"),
        ]
        for flags, starts in (("", [1524, 1024, 1024]), ("--align-starts", [1024] * 3)):
            self.succeeds(self.merge(*flags.split(), "-o", "out.json", *files))
            trace = json.loads((self.scratch / "out.json").read_text())
            metadata = trace["metadata"]
            names = [device["name"] for device in metadata["devices"]]
            self.assertEqual(names, ["Rank 2: GPU", "Rank 10: GPU", "old.json: GPU"])
            groups = [event for event in trace["traceEvents"] if event.get("cat") == "work_group"]
            self.assertEqual([group["args"]["start_ns"] for group in groups], starts)
            spans = [event["name"] for event in trace["traceEvents"] if event.get("cat") == "span"]
            self.assertEqual(spans, ["é𝄞", "gather", "gather"])
            self.assertEqual((metadata["dropped_work_groups"], len(metadata["span_names"])), (6, 2))

    def test_separate_runs_keep_their_order_and_start_together(self) -> None:
        def merged(*arguments: str) -> list[tuple[str, int]]:
            self.succeeds(self.merge("-o", "out.json", *arguments))
            trace = json.loads((self.scratch / "out.json").read_text())
            starts = [event["args"]["start_ns"] for event in trace["traceEvents"] if event.get("cat") == "work_group"]
            return list(zip((each["name"].removesuffix(": GPU") for each in trace["metadata"]["devices"]), starts))

        before = self.released("x/before/run.json", origin_unix_ns=0)
        after = self.released("x/after/run.json", origin_unix_ns=10**9)
        self.assertEqual(merged(before, after), [("before/run.json", 1024), ("after/run.json", 1024)])
        by_clock = merged("--align-clocks", after, before)
        self.assertEqual(by_clock, [("after/run.json", 10**9 + 1024), ("before/run.json", 1024)])
        child = self.released("run.pid7.json", origin_unix_ns=500)
        self.assertEqual(merged(before, child), [("run.json", 1024), ("run.pid7.json", 1524)])
        jobs = [self.released(f"{job}/run.rank0.json", rank=0, origin_unix_ns=at) for job, at in (("b", 0), ("a", 99))]
        self.assertEqual(merged(*jobs), [("b/run.rank0.json", 1024), ("a/run.rank0.json", 1024)])

    def test_bad_files_are_named_and_the_others_merged(self) -> None:
        page = self.synthetic("hostile", "html").read_text()
        bad = {
            "cut.json": (RELEASED[:300], "truncated"),
            "cut.html": (page[: page.index('id="numbers"') + 40], "truncated"),
            "empty.json": ("", "empty"),
            "chrome.json": ('{"traceEvents":[]}', "not a Cohort timeline"),
            "notes.txt": ("notes", "not a Cohort timeline"),
            "other.html": ("<html></html>", "not a Cohort timeline"),
            "deep.json": ('{"a":' + "[" * 100_000, "not a Cohort timeline"),
            "later.json": (RELEASED.replace('"version":1', '"version":2'), "version 2"),
            "index.json": (RELEASED.replace('"launch":0', '"launch":1'), "damaged"),
        }
        for name, (text, _) in bad.items():
            (self.scratch / name).write_text(text)
        result = self.merge("-o", "rest.html", *bad, "missing.json", self.released("good.json"))
        self.fails(result, "missing.json: No such file")
        for name, (_, why) in bad.items():
            self.assertRegex(result.stderr, f"{name}: .*{why}")
        self.assertNotIn("good.json", result.stderr)
        self.assertIn("good.json: GPU", (self.scratch / "rest.html").read_text())

    def test_no_damage_crashes_it(self) -> None:
        generator = random.Random(5)
        page = self.synthetic("hostile", "html").read_bytes()
        data = range(page.index(b'<script id="names"'), page.index(b"<script>\n"))
        names = []
        for suffix, whole, places in (("json", RELEASED.encode(), range(len(RELEASED) - 1)), ("html", page, data)):
            for place in generator.sample(places, 150):
                changed = whole[:place] + bytes([generator.choice(b'09"{]\\/A\xff')]) + whole[place + 1 :]
                for kind, text in (("cut", whole[:place]), ("changed", changed)):
                    names.append(f"{kind}{place}.{suffix}")
                    (self.scratch / names[-1]).write_bytes(text)
        self.fails(self.merge("-o", "rest.json", *names), *(f" {name}: " for name in names if name.startswith("cut")))

    def test_nothing_is_overwritten_in_vain(self) -> None:
        good = self.released("kept.json")
        self.fails(self.merge("-o", good, "missing.json"), "nothing was written")
        for arguments in (["-o", good, good], [good], ["-o", "out.txt", good], ["-o", "out.html"], ["-x"]):
            self.assertEqual(self.merge(*arguments).returncode, 2)
        full_disk = ("sh", "-c", 'trap "" XFSZ; ulimit -f 1; exec "$@"', "sh", BUILD / "bin/cohort-timeline")
        self.fails(run(*full_disk, "merge", "-o", self.scratch / good, self.synthetic("cpu", "json")), "cannot write")
        self.assertEqual((self.scratch / good).read_text(), RELEASED)
        self.fails(self.merge("-o", "missing/out.html", good), "cannot write", "writable")


if __name__ == "__main__":
    main()
