"""Joins sources into one text, so that clang-tidy reads their headers once.

They are copied in, not included, since some checks and warnings look only at the main file.
"""

import re
from pathlib import Path


def end_of_includes(text: str) -> int:
    """The offset after the last #include, and after any conditional that holds it."""
    end = depth = 0
    has_included = False
    for directive in re.finditer(r"(?m)^# *(if|endif|include).*\n", text):
        depth += {"if": 1, "endif": -1}.get(directive[1], 0)
        has_included |= directive[1] == "include"
        if has_included and depth == 0:
            end, has_included = directive.end(), False
    return end


def configures_headers(text: str) -> bool:
    return re.search(r"(?m)^# *(define|undef)", text[: end_of_includes(text)]) is not None


def fits_in_a_namespace(text: str) -> bool:
    """Whether it declares nothing for other files, and adds to no namespace of theirs."""
    starts = r'namespace [\w:]+ \{|extern "C"|template <>|\w[^(=\n]* \w+::\w+\('
    return re.search(rf"(?m)^({starts})|SYCL_EXTERNAL", text) is None


def with_whole_paths(text: str, folder: Path) -> str:
    def respell(include: re.Match[str]) -> str:
        return f'#include "{folder / include[1]}"' if (folder / include[1]).exists() else include[0]

    return re.sub(r'(?m)^#include "(.*?)"', respell, text)


def join(sources: list[Path], in_namespaces: bool) -> str:
    texts = []
    for number, source in enumerate(sources):
        text = with_whole_paths(source.read_text(), source.parent)
        if in_namespaces:
            start = end_of_includes(text)
            text = f"{text[:start]}namespace source_{number} {{\n{text[start:]}}}\n"
        texts.append(text)
    # A change of any macro makes readability-duplicate-include start afresh.
    return "#define NEXT_SOURCE\n#undef NEXT_SOURCE\n".join(texts)
