"""Tables for a paper. They need the booktabs package."""

import re
import unicodedata

from anyascii import anyascii
from pylatexenc.latexencode import unicode_to_latex

from evaluation.results.tables import TextTable

_ESCAPES = str.maketrans(
    {
        **{letter: f"\\{letter}" for letter in "&%$#_{}"},
        # Braces keep a row's first letter from being read as an argument of the line break before it.
        **{letter: f"{{{letter}}}" for letter in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
    }
)


# What pdfLaTeX can set without a package: most Latin letters, Greek ones as in formulas, and some signs.
_SETTABLE = re.compile(r"(?![«»ÐÞðþĄąĐđĘęĮįŉŊŋŲų])[\x00-\u017e\u0391-\u03a1\u03a3-\u03a9\u03b1-\u03c9€≤≥≠]")


def as_latex(table: TextTable) -> str:
    def line(cells: list[str]) -> str:
        return " & ".join(_escaped(cell) for cell in cells) + r" \\"

    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_escaped(f'{table.title}. {table.caption}')}}}",
        rf"\begin{{tabular}}{{{'l' * table.left}{'r' * (len(table.header) - table.left)}}}",
        r"\toprule",
        line(table.header),
        r"\midrule",
        *map(line, table.rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    """In ASCII. Other scripts are spelt in Latin letters."""
    letters = (" " if unicodedata.category(each) == "Cc" else each for each in unicodedata.normalize("NFC", text))
    settable = "".join(each if _SETTABLE.match(each) else anyascii(each) for each in letters)
    return str(unicode_to_latex(settable.translate(_ESCAPES), non_ascii_only=True, unknown_char_warning=False))
