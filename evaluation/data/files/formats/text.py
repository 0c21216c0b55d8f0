"""Bytes as text."""

from pathlib import Path

import chardet

from evaluation.data.files.formats.limits import check_shape, unpacked
from limited_info_envs import InputError

# Tables hold too few words to tell the other code pages apart, and a wrong one could garble a number.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_ASSUMED = (
    "The text was read as Western European. If names look garbled, give its code page in --encoding or encoding=."
)


def read_text(path: Path, given: str | None = None) -> tuple[str, tuple[str, ...]]:
    """The text, whose lines end in a line feed alone, and a note if its encoding was assumed."""
    content = unpacked(path.read_bytes())
    encoding = given or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("this is not text, nor does its name end as that of another known format; save it as CSV")
    try:
        text = content.decode(encoding, "backslashreplace")
    except LookupError:
        raise InputError(f"encoding must be a name such as 'cp1251' or 'shift_jis'; got {encoding!r}") from None
    text = text.replace("\N{BYTE ORDER MARK}", "").replace("\r\n", "\n").replace("\r", "\n")
    check_shape(text.count("\n") - 1)
    return text, (_ASSUMED,) if not given and encoding.endswith("1252") and not text.isascii() else ()
