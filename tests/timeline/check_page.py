#!/usr/bin/env python3
"""Checks the timeline's JSON with a strict parser, and its page in headless Chromium.

Usage: check_page.py WRITE_SYNTHETIC [Files | Page | any other unittest argument]
Exits with 77 if the page's checks were asked for and chromium is not on PATH.
"""

import fcntl
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from decimal import Decimal
from pathlib import Path
from typing import Any, ClassVar, NoReturn

SKIPPED = 77
SHIFT = 8
LATE = 5_000_000_000
HOSTILE_KERNEL = "</script><script>window.injected=1</script>"
HOSTILE_SPAN = '<img src=x onerror="window.injected=1">'

Json = dict[str, Any]


class Browser:
    """Headless Chromium, driven through the DevTools protocol over a pair of pipes."""

    def __init__(self, program: str, profile: Path) -> None:
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--remote-debugging-pipe",
            f"--user-data-dir={profile}",
        ]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        browser_reads, commands = os.pipe()
        replies, browser_writes = os.pipe()
        # Chromium expects descriptors 3 and 4. Copies above them cannot be overwritten on the way there.
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (browser_reads, browser_writes)]
        actions = [(os.POSIX_SPAWN_DUP2, end, target) for end, target in zip(ends, (3, 4))]
        self._process = os.posix_spawn(program, [program, *flags], os.environ, file_actions=actions)
        for end in (browser_reads, browser_writes, *ends):
            os.close(end)
        self._commands = open(commands, "wb")
        self._replies = open(replies, "rb", buffering=0)
        self._unread = b""
        self._last_id = 0
        self._session: Json = {}
        self.events: list[Json] = []

        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log"):
            self.call(f"{domain}.enable")
        screen = {"width": 1366, "height": 768, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **screen)

    def close(self) -> None:
        self._session = {}
        self.call("Browser.close")
        os.waitpid(self._process, 0)
        self._commands.close()
        self._replies.close()

    def _receive(self) -> Json:
        while b"\0" not in self._unread:
            chunk = self._replies.read(1 << 16)
            if not chunk:
                raise RuntimeError("Chromium exited")
            self._unread += chunk
        text, _, self._unread = self._unread.partition(b"\0")
        message: Json = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **params: object) -> Json:
        self._last_id += 1
        request = {"id": self._last_id, "method": method, "params": params, **self._session}
        self._commands.write(json.dumps(request).encode() + b"\0")
        self._commands.flush()
        while (reply := self._receive()).get("id") != self._last_id:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        result: Json = reply["result"]
        return result

    def open(self, page: Path) -> None:
        self.events.clear()
        self.call("Page.navigate", url=page.as_uri())
        while not any(event["method"] == "Page.loadEventFired" for event in self.events):
            self._receive()

    def evaluate(self, expression: str) -> Any:
        """Evaluates once the page has drawn what earlier input asked for."""
        script = f"new Promise(requestAnimationFrame).then(() => ({expression}))"
        reply = self.call("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        if "exceptionDetails" in reply:
            raise RuntimeError(reply["exceptionDetails"])
        return reply["result"].get("value")

    def errors(self) -> list[Json]:
        """Exceptions, and anything that the page's security policy blocked."""
        return [
            event
            for event in self.events
            if event["method"] == "Runtime.exceptionThrown"
            or (event["method"] == "Log.entryAdded" and event["params"]["entry"]["level"] == "error")
        ]

    def mouse(self, kind: str, x: float, y: float, **params: object) -> None:
        self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, **params)

    def drag(self, start: tuple[float, float], end: tuple[float, float], modifiers: int = 0) -> None:
        self.mouse("mousePressed", *start, button="left", clickCount=1, modifiers=modifiers)
        self.mouse("mouseMoved", *end, button="left", modifiers=modifiers)
        self.mouse("mouseReleased", *end, button="left", clickCount=1, modifiers=modifiers)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key)


class SyntheticTest(unittest.TestCase):
    generator: ClassVar[str]
    folder: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))

    def write(self, scene: str, suffix: str) -> Path:
        path = self.folder / f"{scene}.{suffix}"
        self.description = subprocess.check_output([self.generator, scene, path], encoding="utf-8")
        return path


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


class Page(SyntheticTest):
    browser: ClassVar[Browser]

    @classmethod
    def setUpClass(cls) -> None:
        program = shutil.which("chromium")
        if program is None:
            raise unittest.SkipTest("chromium is not on PATH")
        super().setUpClass()
        cls.browser = Browser(program, cls.folder / "profile")
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.use_scheme("light")

    def tearDown(self) -> None:
        self.assertEqual(self.browser.errors(), [])

    def use_scheme(self, scheme: str) -> None:
        preference = {"name": "prefers-color-scheme", "value": scheme}
        self.browser.call("Emulation.setEmulatedMedia", features=[preference])

    def open(self, scene: str) -> None:
        self.browser.open(self.write(scene, "html"))

    def text(self, identifier: str) -> str:
        return str(self.browser.evaluate(f"document.getElementById('{identifier}').textContent"))

    def texts(self, selector: str) -> list[str]:
        nodes = f"[...document.querySelectorAll('{selector}')]"
        return list(self.browser.evaluate(f"{nodes}.map(node => node.textContent)"))

    def picture(self) -> int:
        return hash(self.browser.evaluate("document.getElementById('plot').toDataURL()"))

    def find_colour(self, variable: str, index: int = 0) -> list[tuple[int, int]]:
        """The place on screen of one pixel of a theme's colour, for each line of the canvas that has any."""
        found = self.browser.evaluate(
            """((variable, index) => {
              const canvas = document.getElementById('plot');
              const {left, top} = canvas.getBoundingClientRect();
              const colour = getComputedStyle(canvas).getPropertyValue(variable).trim().split(' ')[index];
              const wanted = parseInt(colour.slice(1), 16);
              const {width, height} = canvas;
              const {data} = canvas.getContext('2d').getImageData(0, 0, width, height);
              const pixels = new DataView(data.buffer);
              const columns = [...Array(width).keys()];
              return [...Array(height).keys()].flatMap(y => {
                const xs = columns.filter(x => pixels.getUint32(4 * (y * width + x)) >>> 8 === wanted);
                return xs.length > 0 ? [[left + xs[xs.length >> 1], top + y]] : [];
              });
            })"""
            f"('--{variable}', {index})"
        )
        return [(round(x), round(y)) for x, y in found]

    def hover(self, x: float, y: float) -> dict[str, str]:
        self.browser.mouse("mouseMoved", x, y)
        cells = self.texts("#tooltip:not([hidden]) :is(b, dt, dd)")
        return dict(zip(["Name", *cells[1::2]], cells[::2]))

    def hover_colour(self, variable: str, index: int = 0) -> dict[str, str]:
        places = self.find_colour(variable, index)
        return self.hover(*places[len(places) // 2])

    def test_all_132_cores_fit_on_screen(self) -> None:
        self.open("gpu")
        lines = self.find_colour("kernels")
        first_lines = [y for (_, above), (_, y) in zip([(0, 0), *lines], lines) if y > above + 1]
        self.assertEqual(len(first_lines), 132)
        self.assertEqual(self.hover(*lines[0])["Core"], "0")
        self.assertEqual(self.hover(*lines[-1])["Core"], "131")

    def test_summary_agrees_with_the_terminal(self) -> None:
        self.open("gpu")
        utilisation, tail, saving = (" ".join(value.split()) for value in self.texts(".figure b"))
        self.assertIn(f"Utilisation was {utilisation}, and the tail lasted {tail}", self.description)
        self.assertIn(f"would save {saving}", self.description)
        self.assertIn("steps of 32\N{NO-BREAK SPACE}ns", self.text("summary"))

    def test_hover_gives_exact_times(self) -> None:
        self.open("hostile")
        expected = {
            "Name": HOSTILE_KERNEL,
            "Launch": "0",
            "Work-group": "7",
            "Core": "900",
            "Start": "5.000000001 s",
            "Duration": "1.000002 ms",
            "First end": "5.000700002 s",
            "Last end": "5.001000003 s",
        }
        self.assertEqual(self.hover_colour("kernels"), expected)
        self.assertEqual(self.hover_colour("finishing"), expected)
        self.assertEqual(self.hover(*self.find_colour("idle")[-1]), {})

    def test_hostile_names_stay_text(self) -> None:
        self.open("hostile")
        self.assertEqual(self.hover_colour("spans", 0)["Name"], HOSTILE_SPAN)
        self.assertEqual(self.hover_colour("spans", 1)["Name"], r"nul\x00 bad\xff\xc0\xaf é")
        self.assertIn("<!--<script>", self.text("summary"))
        self.assertIn("dropped 12 work-groups and 1 span", self.text("summary"))
        self.assertIn(HOSTILE_KERNEL, self.text("launches"))
        for name in (HOSTILE_KERNEL, r"\xed\xa0\x80\x0a", "Launch 2 ran 0 work-groups"):
            self.browser.press("n")
            self.assertIn(name, self.text("summary"))
        self.assertIsNone(self.browser.evaluate("window.injected"))
        self.assertEqual(self.browser.evaluate("[document.images.length, document.scripts.length]"), [0, 2])

    def test_wheel_zooms_about_the_pointer(self) -> None:
        self.open("cpu")
        x, y = self.find_colour("kernels", 1)[20]
        whole, under_pointer = self.text("range"), self.hover(x, y)
        self.browser.mouse("mouseWheel", x, y, deltaX=0, deltaY=-1200)
        self.assertNotEqual(self.text("range"), whole)
        self.assertEqual(self.hover(x + 100, y), under_pointer)

    def test_drag_zooms_and_shift_drag_pans(self) -> None:
        self.open("cpu")
        whole = self.text("range")
        self.browser.drag((700, 200), (900, 200))
        zoomed, before = self.text("range"), self.hover(800, 200)
        self.assertNotEqual(zoomed, whole)
        self.browser.drag((800, 200), (1300, 200), SHIFT)
        self.assertEqual(self.text("range"), zoomed)
        self.assertNotEqual(self.hover(800, 200), before)
        self.assertEqual(self.hover(1300, 200), before)

    def test_each_key_changes_the_view_and_zero_resets_it(self) -> None:
        self.open("gpu")
        pictures = [self.picture()]
        for key in ("+", "ArrowLeft", "]", "ArrowDown", "-", "0"):
            self.browser.press(key)
            pictures.append(self.picture())
        self.assertEqual(len(set(pictures)), len(pictures) - 1)
        self.assertEqual(pictures[-1], pictures[0])

    def test_taller_rows_reveal_spans(self) -> None:
        self.open("gpu")
        self.assertIn("Taller rows show spans", self.text("legend"))
        self.browser.press(*"]]]]]")
        self.assertEqual(self.hover_colour("spans", 1)["Name"], "multiply")

    def test_choosing_among_thousands_of_launches_zooms_to_one(self) -> None:
        self.open("launches")
        self.browser.evaluate("document.getElementById('launches').scrollTop = 1e9")
        self.browser.evaluate("document.querySelector('.launch:last-child').click()")
        self.assertIn("Launch 4999 ran 200 work-groups", self.text("summary"))
        self.assertEqual(self.hover_colour("kernels", 1)["Launch"], "4999")

    def test_filter_narrows_the_list(self) -> None:
        self.open("cpu")
        self.browser.evaluate("document.getElementById('filter').focus()")
        self.browser.call("Input.insertText", text="SOL")
        self.assertIn("solve", self.text("launches"))
        self.assertNotIn("assemble", self.text("launches"))

    def test_million_groups_draw_and_zoom(self) -> None:
        self.open("million")
        self.assertIn("1,000,000 work-groups", self.text("summary"))
        self.browser.press(*"++++++++]]]]]]")
        self.assertEqual(self.hover_colour("kernels")["Name"], "stencil")

    def test_canvas_follows_the_colour_scheme(self) -> None:
        self.open("cpu")
        light = self.picture()
        self.use_scheme("dark")
        # The browser tells the page in a later frame, and the page draws in one after that.
        deadline = time.monotonic() + 20
        while self.picture() == light and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertNotEqual(self.picture(), light)
        self.assertEqual(self.hover_colour("kernels")["Name"], "assemble")

    def test_empty_trace_says_so(self) -> None:
        self.open("empty")
        self.browser.press("+", "]", "n")
        self.browser.drag((700, 200), (900, 300))
        self.assertEqual(self.hover(800, 200), {})
        self.assertIn("No work-groups were recorded", self.text("summary"))


def main() -> int:
    if len(sys.argv) < 2:
        print(__doc__, file=sys.stderr)
        return 2
    SyntheticTest.generator = sys.argv.pop(1)
    result = unittest.main(exit=False, verbosity=2).result
    if not result.wasSuccessful():
        return 1
    return SKIPPED if result.skipped else 0


if __name__ == "__main__":
    sys.exit(main())
