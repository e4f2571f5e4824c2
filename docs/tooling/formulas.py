"""Typeset a page's formulas with KaTeX during the build, so that a typo cannot reach a reader."""

import html
import json
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

FORMULA = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.DOTALL)
# A formula in a line, with the brackets, punctuation or letters that touch it.
TOUCHING = re.compile(r'[(\[“]*<span class="arithmatex">[^<]*</span>[^\s<]*')


def typeset(page: str, complain: Callable[[str], None]) -> str:
    """The page's HTML, with each formula that arithmatex marked replaced by KaTeX's markup."""
    formulas = [(html.unescape(tex), tag == "div") for tag, tex in FORMULA.findall(page)]
    if not formulas:
        return page
    answer = subprocess.check_output(
        ["node", Path(__file__).with_name("typeset.js")],
        input=json.dumps(formulas),
        encoding="utf-8",
    )
    results = iter(json.loads(answer))

    def one(match: re.Match[str]) -> str:
        result, tag = next(results), match[1]
        if "error" in result:
            complain(f"KaTeX rejects a formula. {result['error']}")
            return match[0]
        return f'<{tag} class="formula" data-search-exclude>{result["html"]}</{tag}>'

    return FORMULA.sub(one, TOUCHING.sub(_keep_together, page))


def _keep_together(match: re.Match[str]) -> str:
    stands_alone = match[0].startswith("<") and match[0].endswith(">")
    return match[0] if stands_alone else f'<span class="unbroken">{match[0]}</span>'
