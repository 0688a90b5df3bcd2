"""What the page draws, and how a mouse and keys move it."""

import time

from page_test import PageTest
from support import main
from synthetic import HOSTILE_KERNEL, HOSTILE_SPAN


class Plot(PageTest):
    def use_scheme(self, scheme: str) -> None:
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.browser.call("/goog/cdp/execute", cmd="Emulation.setEmulatedMedia", params={"features": features})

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
        self.assertIn("steps of 32 ns", self.text("summary"))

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
        self.assertIn("</script>", self.text("launches"))
        for name in (HOSTILE_KERNEL, r"\xed\xa0\x80\x0a", "Launch 2 ran 0 work-groups"):
            self.browser.press("n")
            self.assertIn(name, self.text("summary"))
        self.assertIsNone(self.browser.evaluate("window.injected"))
        self.assertEqual(self.browser.evaluate("[document.images.length, document.scripts.length]"), [0, 2])

    def test_wheel_zooms_about_the_pointer(self) -> None:
        self.open("cpu")
        x, y = self.find_colour("kernels", 1)[20]
        whole, under_pointer = self.text("range"), self.hover(x, y)
        self.browser.wheel((x, y), -1200)
        self.assertNotEqual(self.text("range"), whole)
        self.assertEqual(self.hover(x + 100, y), under_pointer)

    def test_drag_zooms_and_shift_drag_pans(self) -> None:
        self.open("cpu")
        whole = self.text("range")
        self.browser.drag(((700, 200), (900, 200)))
        zoomed, before = self.text("range"), self.hover(800, 200)
        self.assertNotEqual(zoomed, whole)
        self.browser.drag(((800, 200), (1300, 200)), shift=True)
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
        self.click("#filter")
        self.browser.press(*"SOL")
        self.assertIn("solve", self.text("launches"))
        self.assertNotIn("assemble", self.text("launches"))

    def test_million_groups_draw_and_zoom(self) -> None:
        self.open("million")
        self.assertIn("1,000,000 work-groups", self.text("summary"))
        self.browser.press(*"++++++++]]]]]]")
        self.assertEqual(self.hover_colour("kernels")["Name"], "stencil")

    def test_canvas_follows_the_colour_scheme(self) -> None:
        if not self.browser.is_chromium:
            self.skipTest("only Chromium can be told another scheme")
        self.open("cpu")
        light = self.picture()
        self.addCleanup(self.use_scheme, "light")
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
        self.browser.drag(((700, 200), (900, 300)))
        self.assertEqual(self.hover(800, 200), {})
        self.assertIn("No work-groups were recorded", self.text("summary"))

    def test_each_kernel_keeps_its_hue_after_its_first_item_ends(self) -> None:
        self.open("cpu")
        self.assertEqual([self.hover_colour("finishing", kernel)["Name"] for kernel in (0, 1)], ["assemble", "solve"])

    def test_only_a_bar_is_called_a_group_and_only_an_entry_a_launch(self) -> None:
        self.open("cpu")
        self.browser.evaluate(
            "(window.written = [], CanvasRenderingContext2D.prototype.fillText = text => written.push(`${text}`), 0)"
        )
        self.browser.press("n")
        self.assertIn("group 3 · assemble", self.browser.evaluate("window.written"))
        self.assertIn("Launch 1", self.text("launches"))
        self.assertNotIn("#", self.text("launches") + "".join(self.browser.evaluate("window.written")))

    def test_the_rows_of_a_hundred_ranks_have_room(self) -> None:
        self.open_merged({f"{rank}.json": "straggler" for rank in range(100)})
        self.assertGreater(len(self.find_colour("idle")), 100)

    def test_a_double_click_shows_the_whole_run(self) -> None:
        self.open("cpu")
        whole = self.picture()
        self.browser.press("n", "+")
        self.browser.click(self.place_of("#plot"), times=2)
        self.assertEqual(self.picture(), whole)


if __name__ == "__main__":
    main()
