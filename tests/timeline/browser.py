"""Headless Chromium and Firefox, driven by the W3C's WebDriver protocol."""

import base64
import json
import os
import re
import shutil
import subprocess
import time
import unittest
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Point = tuple[float, float]

KEYS = {"Enter": "\ue007", "Shift": "\ue008", "Escape": "\ue00c", "ArrowLeft": "\ue012", "ArrowDown": "\ue015"}
WATCH_ERRORS = """(window.errors = [], ['error', 'securitypolicyviolation'].forEach(
    kind => addEventListener(kind, event => errors.push(event.message ?? event.violatedDirective))))"""


def find(*names: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return found
    raise unittest.SkipTest(f"{names[0]} is not on PATH")


def chromium() -> tuple[str, Json]:
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    options = {"goog:chromeOptions": {"binary": find("chromium"), "args": flags}}
    return find("chromedriver"), options


def firefox() -> tuple[str, Json]:
    options = {"moz:firefoxOptions": {"binary": find("firefox-esr", "firefox"), "args": ["--headless"]}}
    return find("geckodriver"), options


def move_to(point: Point) -> Json:
    return {"type": "pointerMove", "x": round(point[0]), "y": round(point[1]), "duration": 0}


DOWN: Json = {"type": "pointerDown", "button": 0}
UP: Json = {"type": "pointerUp", "button": 0}


class Browser:
    def __init__(self, driver: str, options: Json, log: Path) -> None:
        with log.open("w") as output:
            self._driver = subprocess.Popen([driver, "--port=0"], stdout=output, stderr=subprocess.STDOUT)
        while not (port := re.search(r"(?:successfully on port |Listening on [\d.]+:)(\d+)\D", log.read_text())):
            if self._driver.poll() is not None:
                raise RuntimeError(log.read_text())
            time.sleep(0.05)
        self.is_chromium = "goog:chromeOptions" in options
        self._http = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self._address = f"http://127.0.0.1:{port[1]}/session"
        try:
            self._address += "/" + self.call("", capabilities={"alwaysMatch": options})["sessionId"]
        except BaseException:
            self._driver.kill()
            raise

    def close(self) -> None:
        try:
            self.call("", method="DELETE")
        finally:
            self._driver.terminate()
            self._driver.wait()

    def call(self, command: str, method: str = "POST", **body: object) -> Any:
        data = json.dumps(body).encode() if method == "POST" else None
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self._address + command, data, headers, method=method)
        try:
            with self._http.open(request, timeout=200) as reply:
                return json.load(reply)["value"]
        except urllib.error.HTTPError as refusal:
            raise RuntimeError(f"{command}: {refusal.read().decode()}") from None

    def resize(self, width: int, height: int) -> None:
        """Firefox's window is at least 500 pixels wide."""
        if self.is_chromium:
            screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.call("/goog/cdp/execute", cmd="Emulation.setDeviceMetricsOverride", params=screen)
        else:
            more_across, more_down = self.evaluate("[outerWidth - innerWidth, outerHeight - innerHeight]")
            self.call("/window/rect", width=width + more_across, height=height + more_down)

    def open(self, address: str) -> None:
        self.call("/url", url="about:blank")
        self.call("/url", url=address)
        self.evaluate(WATCH_ERRORS)

    def reload(self) -> None:
        self.call("/refresh")
        self.evaluate(WATCH_ERRORS)

    def evaluate(self, expression: str) -> Any:
        """Evaluates once the page has drawn what earlier input asked for."""
        script = f"return new Promise(requestAnimationFrame).then(() => ({expression}))"
        return self.call("/execute/sync", script=script, args=[])

    def screenshot(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self.call("/screenshot", method="GET")))

    def _point(self, kind: str, *pointers: list[Json]) -> None:
        sources = [
            {"type": "pointer", "id": f"{kind}{index}", "parameters": {"pointerType": kind}, "actions": steps}
            for index, steps in enumerate(pointers)
        ]
        self.call("/actions", actions=sources)

    def _type(self, *steps: tuple[str, str]) -> None:
        actions = [{"type": kind, "value": KEYS.get(key, key)} for kind, key in steps]
        self.call("/actions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])

    def hover(self, point: Point) -> None:
        self._point("mouse", [move_to(point)])

    def click(self, point: Point, kind: str = "mouse", times: int = 1) -> None:
        self._point(kind, [move_to(point), *[DOWN, UP] * times])

    def drag(self, *paths: tuple[Point, Point], kind: str = "mouse", shift: bool = False) -> None:
        """Each path is one finger's."""
        if shift:
            self._type(("keyDown", "Shift"))
        self._point(kind, *([move_to(start), DOWN, move_to(end), UP] for start, end in paths))
        if shift:
            self._type(("keyUp", "Shift"))

    def wheel(self, point: Point, distance: int) -> None:
        turn = {"type": "scroll", "x": round(point[0]), "y": round(point[1]), "deltaX": 0, "deltaY": distance}
        self.call("/actions", actions=[{"type": "wheel", "id": "wheel", "actions": [turn]}])

    def press(self, *keys: str) -> None:
        self._type(*((kind, key) for key in keys for kind in ("keyDown", "keyUp")))
