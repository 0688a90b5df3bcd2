"""What the tests of the page share. BROWSER names `chromium` or `firefox`."""

import os
import shutil
import subprocess
from typing import ClassVar

from browser import Browser, Point, chromium, firefox
from support import BUILD
from synthetic import SyntheticTest


class PageTest(SyntheticTest):
    browser: ClassVar[Browser]
    screen = (1366, 768)
    pointer = "mouse"

    @classmethod
    def setUpClass(cls) -> None:
        driver, options = {"chromium": chromium, "firefox": firefox}[os.environ["BROWSER"]]()
        super().setUpClass()
        cls.browser = Browser(driver, options, cls.folder / "driver.log")
        cls.addClassCleanup(cls.browser.close)
        cls.browser.resize(*cls.screen)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.evaluate("window.errors ?? []"), [])

    def open(self, scene: str, view: str = "") -> None:
        self.browser.open(self.write(scene, "html").as_uri() + view)

    def open_merged(self, scenes: dict[str, str]) -> None:
        """Each scene is saved under its own name first."""
        for name, scene in scenes.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.write(scene, "json"), self.folder / name)
        merge = [str(BUILD / "bin/cohort-timeline"), "merge", "-o", "merged.html", *scenes]
        subprocess.run(merge, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
        self.browser.open((self.folder / "merged.html").as_uri())

    def place_of(self, selector: str, index: int = 0) -> Point:
        """Its middle, once it has been scrolled into sight."""
        x, y = self.browser.evaluate(
            f"""(node => {{
              node.scrollIntoView({{block: 'nearest'}});
              const {{left, top, width, height}} = node.getBoundingClientRect();
              return [left + width / 2, top + height / 2];
            }})(document.querySelectorAll('{selector}')[{index}])"""
        )
        return x, y

    def click(self, selector: str, index: int = 0) -> None:
        self.browser.click(self.place_of(selector, index), self.pointer)

    def text(self, identifier: str) -> str:
        shown = self.browser.evaluate(f"document.getElementById('{identifier}').innerText")
        return str(shown).replace("\N{NO-BREAK SPACE}", " ")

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
        self.browser.hover((x, y))
        cells = self.texts("#tooltip:not([hidden]) :is(b, dt, dd)")
        return dict(zip(["Name", *cells[1::2]], cells[::2]))

    def hover_colour(self, variable: str, index: int = 0) -> dict[str, str]:
        places = self.find_colour(variable, index)
        return self.hover(*places[len(places) // 2])
