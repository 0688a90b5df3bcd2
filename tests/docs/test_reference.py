"""docs/reference.md has every public name of Cohort's own, and none that is gone."""

import functools
import os
import re
import tempfile
import unittest
from pathlib import Path

import pages
from support import ROOT, main, run

REFERENCE = (ROOT / "docs/reference.md").read_text()
INCLUDE = ROOT / "include"
# abi.hpp is shared with the plugin and the runtime, and not with programs.
HEADERS = sorted(path for path in INCLUDE.glob("cohort/*.hpp") if path.name != "abi.hpp")
INSTALLED_CMAKE = ("cmake/AddSyclToTarget.cmake", "cmake/CohortCheckedTest.cmake")
CLANG = os.environ.get("CLANG", "")

PUBLIC_DECLARATION = """namedDecl(
    anyOf(functionDecl(), tagDecl(), typedefNameDecl(), varDecl(), fieldDecl(), enumConstantDecl(), conceptDecl()),
    unless(anyOf(isImplicit(), isPrivate(), isProtected(), parmVarDecl(), hasAncestor(functionDecl()),
                 cxxConstructorDecl(), cxxDestructorDecl(), cxxMethodDecl(isDeleted()), hasAncestor(decl(isPrivate())),
                 hasAncestor(namespaceDecl(hasAnyName("detail", "target", "runtime"))))))"""
# The first line of a node's dump. Its name comes before its type, or else last.
DUMPED_NAME = re.compile(r"(?m)^Binding for \"root\":\n\w+ [^'\n]*? (operator\W+?|\w+)(?: definition)?(?: '.*)?$")


def public_names(headers: list[Path]) -> dict[Path, set[str]]:
    """Asks clang what each header declares."""
    query = Path(CLANG).with_name("clang-query")
    commands = ["set traversal IgnoreUnlessSpelledInSource", "set output dump"]
    for header in headers:
        in_header = f'isExpansionInFileMatching("/{header.parent.name}/{header.name}$")'
        commands.append(f"match decl({in_header}, {' '.join(PUBLIC_DECLARATION.split())})")
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as source:
        source.write("".join(f'#include "{header}"\n' for header in headers))
        source.flush()
        done = run(query, *(f"-c={each}" for each in commands), source.name, "--", "-std=c++20", f"-I{INCLUDE}")
    if done.returncode != 0 or "error" in done.stderr:
        raise RuntimeError(done.stdout + done.stderr)
    answers = re.findall(r"(.*?)^(\d+) match(?:es)?\.$", done.stdout, re.MULTILINE | re.DOTALL)
    names = {}
    for header, (dump, count) in zip(headers, answers, strict=True):
        found = DUMPED_NAME.findall(dump)
        if len(found) != int(count):
            raise RuntimeError(f"Read {len(found)} names of {header}, which has {count} declarations")
        names[header] = set(found)
    return names


def identifiers(text: str) -> set[str]:
    return set(re.findall(r"operator[^\w\s(]+|\w+", text))


def entry(header: Path) -> str:
    return pages.section(REFERENCE, f"`<cohort/{header.name}>`")


def defined_macros(text: str) -> set[str]:
    """Those that are left at its end."""
    return set(re.findall(r"(?m)^#define (\w+)", text)) - set(re.findall(r"(?m)^#undef (\w+)", text))


@functools.cache
def text_of(*patterns: str) -> str:
    return "\n".join(path.read_text() for pattern in patterns for path in sorted(ROOT.glob(pattern)))


class Reference(unittest.TestCase):
    documented = identifiers(pages.code(REFERENCE))

    def test_every_header_has_a_section(self) -> None:
        self.assertEqual([header.name for header in HEADERS if not entry(header)], [])

    @unittest.skipUnless(CLANG, "needs clang-query, which CLANG locates")
    def test_each_section_has_the_names_of_its_header(self) -> None:
        declared = public_names(HEADERS)
        self.assertIn("ballot_sync", declared[INCLUDE / "cohort/warp.hpp"])
        for header, names in declared.items():
            with self.subTest(header.name):
                self.assertEqual(names - identifiers(pages.code(entry(header))), set())

    @unittest.skipUnless(CLANG, "needs clang-query, which CLANG locates")
    def test_public_names_are_told_from_the_rest(self) -> None:
        header = Path(self.enterContext(tempfile.TemporaryDirectory())) / "sample.hpp"
        header.write_text("""
            namespace cohort {
            namespace detail { struct hidden { int inner; }; }
            template <class T> class box {
             public:
              T& operator*() { T* local = &secret; return *local; }
              int field;
             private:
              T secret;
            };
            enum class colour { red };
            using alias = detail::hidden;
            template <class T> concept small = sizeof(T) < 4;
            inline constexpr int constant = 1;
            template <class T> void function(T parameter);
            }""")
        expected = {"box", "operator*", "field", "colour", "red", "alias", "small", "constant", "function"}
        self.assertEqual(public_names([header]), {header: expected})

    def test_macros(self) -> None:
        own = defined_macros(text_of(*(str(header.relative_to(ROOT)) for header in HEADERS)))
        every = defined_macros(text_of("include/**/*.hpp"))
        features = {name for name in every if re.match("SYCL_(EXT|KHR|IMPL\\w+)_", name)}
        self.assertIn("SYCL_EXT_ONEAPI_TANGLE", features)
        self.assertEqual((own | features) - self.documented, set())

    def test_cmake_functions(self) -> None:
        """The public ones open with their synopsis."""
        public = set(re.findall(r"(?m)^# (\w+)\(", text_of(*INSTALLED_CMAKE)))
        self.assertIn("add_sycl_to_target", public)
        self.assertEqual(public - self.documented, set())

    def test_no_name_is_gone(self) -> None:
        product = identifiers(text_of("include/**/*.hpp", "src/**/*.cpp", "tools/**/*.cpp", "cmake/*.cmake"))
        functions = set(re.findall(r"(\w+)\(", pages.code(REFERENCE))) - {"find_package", "wzyx"}  # CMake's; a macro's.
        others = {name for name in self.documented if re.match(r"(COHORT|SYCL|__SYCL|__spirv)_\w", name)}
        self.assertEqual((functions | others) - product, set())


if __name__ == "__main__":
    main()
