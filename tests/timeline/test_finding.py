"""Finding the slow launch as a new user would: on a wide screen with a mouse, and on a narrow one with fingers."""

from page_test import PageTest
from support import main

LONG = "results/of_a_sweep_over_all_the_sizes_that_the_solver_takes_with_{}_in_the_middle_of_a_very_long_name.json"


class WideWithMouse(PageTest):
    def choose_order(self, keys: str) -> None:
        self.browser.evaluate("document.getElementById('order').focus()")
        self.browser.press(*keys)

    def search(self, text: str) -> None:
        self.click("#filter")
        self.browser.press(*text)

    def test_sorting_leads_to_the_longest_and_to_the_most_wasteful(self) -> None:
        for keys, launch in (("L", 4321), ("M", 1234)):
            self.open("needle")
            self.choose_order(keys)
            self.click(".launch")
            self.assertIn(f"Launch {launch} ran", self.text("summary"))

    def test_the_summary_leads_to_them_too(self) -> None:
        for index, launch in enumerate((4321, 1234)):
            self.open("needle")
            self.click(".lead", index)
            self.assertIn(f"Launch {launch} ran", self.text("summary"))
            self.assertIn(f"Launch {launch} ", self.texts("[aria-current=true]")[0])

    def test_a_number_finds_its_launch(self) -> None:
        for text in ("41", "#5,999", "Launch 0"):
            self.open("needle")
            self.search(text)
            self.browser.press("Enter")
            self.assertIn(f"Launch {''.join(filter(str.isdigit, text))} ran", self.text("summary"))

    def test_a_bar_chooses_its_launch_and_then_gives_its_details(self) -> None:
        self.open("cpu")
        whole = self.text("range")
        self.browser.click(self.find_colour("kernels", 1)[5], self.pointer)
        self.assertIn("Launch 1 ran", self.text("summary"))
        self.assertNotEqual(self.text("range"), whole)
        self.browser.click(self.find_colour("kernels", 1)[9], self.pointer)
        self.assertEqual(self.texts("#tooltip:not([hidden]) b"), ["solve"])

    def test_a_choice_brings_its_rows_into_sight(self) -> None:
        self.open_merged({"a.json": "gpu", "b.json": "cpu", "c.json": "straggler"})
        for _ in range(4):
            self.click("#taller")
        self.click(".launch")
        for launch in range(5):
            self.assertIn(f"Launch {launch} ran", self.text("summary"))
            self.place_of("#plot")
            self.assertTrue(self.find_colour("kernels", launch) + self.find_colour("finishing", launch), launch)
            self.browser.press("n")

    def test_a_double_click_stays_on_its_entry(self) -> None:
        self.open("needle")
        for index in (1, 3):
            place = self.place_of(".launch", index)
            for _ in range(2):
                self.browser.click(place, self.pointer)
                self.assertIn(f"Launch {index} ran", self.text("summary"))
                self.assertEqual(self.place_of(".launch", index), place)

    def test_nothing_is_cut_off(self) -> None:
        self.open("gpu")
        hidden = self.browser.evaluate(
            """[...document.querySelectorAll('#legend > span, #range, nav button, #launch-bar > *, .figure b')]
               .filter(node => {
                 node.scrollIntoView({block: 'center'});
                 const {left, right, top, bottom} = node.getBoundingClientRect();
                 const isOnTop = x => node.contains(document.elementFromPoint(x, (top + bottom) / 2));
                 return !isOnTop(left + 2) || !isOnTop(right - 2);
               }).map(node => node.outerHTML)"""
        )
        self.assertEqual(hidden, [])
        self.assertEqual(len(self.texts("#legend > span")), 6)
        self.assertTrue(self.browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))

    def test_two_runs_stand_side_by_side_in_the_order_given(self) -> None:
        self.open_merged({"before/run.json": "cpu", "after/run.json": "gpu"})
        first, second = self.texts("#summary table:first-of-type tr")[1:]
        self.assertRegex(first, "^before/run.json.*1.00×")
        self.assertRegex(second, r"^after/run.json.*\d\.\d\d×")

    def test_long_names_keep_what_tells_them_apart(self) -> None:
        self.open_merged({LONG.format(option): "cpu" for option in ("tiles", "rows")})
        labels = self.texts("#summary table:first-of-type td:first-child")
        self.assertEqual(["tiles" in each for each in labels], [True, False])
        self.assertEqual(len(set(self.texts(".launch div:nth-child(3)"))), 2)
        self.open("needle")
        kernels = self.texts(".launch div:first-child")
        self.assertEqual(kernels[:2], ["(lambda at main.cpp:40:23)", "(lambda at main.cpp:41:23)"])
        is_cut = "[...document.querySelectorAll('.launch div')].some(line => line.scrollWidth > line.clientWidth)"
        self.assertFalse(self.browser.evaluate(is_cut))

    def test_the_straggler_the_idle_cores_and_the_limit_are_named(self) -> None:
        self.open("straggler", "#launch=1")
        for words in (
            "Work-group 17, on core 5, ended last",
            "after core 4 ran out of work",
            "1 core ran nothing: core 6",
            "work-group 17 alone takes 40.0 ms, so moving whole work-groups saves nothing",
        ):
            self.assertIn(words, self.text("summary"))

    def test_a_filter_with_no_match_says_so_and_goes_with_a_reset(self) -> None:
        self.open("cpu")
        self.search("<b>")
        self.assertEqual(self.text("launches").strip(), "No launch has the number or the name “<b>”.")
        self.click("#reset")
        self.assertEqual(len(self.texts(".launch")), 2)
        self.assertNotIn("No launch", self.text("launches"))

    def test_a_reload_keeps_the_view(self) -> None:
        self.open("needle")
        self.choose_order("L")
        self.search(":41:")
        self.click(".launch")
        for button in ("#zoom-in", "#taller"):
            self.click(button)
        self.browser.evaluate("new Promise(done => setTimeout(done, 400))")
        before = self.picture(), self.text("summary"), self.text("launches")
        self.browser.reload()
        self.assertEqual((self.picture(), self.text("summary"), self.text("launches")), before)

    def test_an_address_that_makes_no_sense_shows_the_whole_run(self) -> None:
        self.open("cpu")
        whole = self.picture(), self.text("launches")
        self.open("cpu", "#launch=9&time=x_1&rows=1e999_%&order=constructor")
        self.assertEqual((self.picture(), self.text("launches")), whole)


class NarrowWithFingers(WideWithMouse):
    screen = (390, 800)
    pointer = "touch"

    def test_a_pinch_zooms_and_a_drag_pans(self) -> None:
        self.open("cpu")
        whole = self.text("range")
        x, y = self.place_of("#plot")
        self.browser.drag(((x - 30, y), (x - 120, y)), ((x + 30, y), (x + 120, y)), kind="touch")
        zoomed, picture = self.text("range"), self.picture()
        self.assertLess(float(zoomed.split()[0]) * (1000 if " ms" in zoomed else 1), 1000 * float(whole.split()[0]) / 3)
        self.browser.drag(((x, y), (x + 80, y)), kind="touch")
        self.assertEqual(self.text("range"), zoomed)
        self.assertNotEqual(self.picture(), picture)
        self.assertNotIn("Launch 0 ran", self.text("summary"))


if __name__ == "__main__":
    main()
