"""Every link between the pages resolves, and the README leads to every page."""

import re
import tempfile
import unittest
from pathlib import Path

import pages
from support import ROOT, main

MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = sorted(ROOT.glob("*.md")) + MANUAL


def broken_links(page: Path) -> list[str]:
    """Links to other sites are not followed."""

    def resolves(link: str) -> bool:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in pages.anchors(target.read_text()))

    return [link for link in pages.links(page.read_text()) if "://" not in link and not resolves(link)]


class Links(unittest.TestCase):
    def test_links_and_anchors_resolve(self) -> None:
        for page in PAGES:
            with self.subTest(page.name):
                self.assertEqual(broken_links(page), [])

    def test_the_readme_lists_every_page(self) -> None:
        readme = ROOT / "README.md"
        listed = {ROOT / link for link in pages.links(pages.section(readme.read_text(), "Documentation"))}
        self.assertEqual(set(PAGES) - listed, {readme})

    def test_pages_that_the_code_names_exist(self) -> None:
        folders = ("include", "plugin", "src", "tools")
        sources = (path for folder in folders for path in (ROOT / folder).rglob("*.[ch]pp"))
        named = {(source, name) for source in sources for name in re.findall(r"\bdocs/[\w-]+\.md", source.read_text())}
        self.assertTrue(named)
        self.assertEqual([(source, name) for source, name in named if ROOT / name not in MANUAL], [])

    def test_broken_links_are_found(self) -> None:
        page = Path(self.enterContext(tempfile.TemporaryDirectory())) / "page.md"
        page.write_text(
            "# `<a/b.hpp>`, twice\n## Same\n## Same\n```sh\n# comment\nf[0](x)\n```\n`g[1](y)`\n"
            "[good](#abhpp-twice) [`good`](page.md#same-1) [far](https://example.org)\n"
            "[bad](#comment) [bad\nline](#same-2) ![bad](missing.png)\n"
        )
        self.assertEqual(broken_links(page), ["#comment", "#same-2", "missing.png"])


if __name__ == "__main__":
    main()
