"""Plain text and Markdown. Imports no extractor."""

import re

_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ufeff\ufffe\uffff\ud800-\udfff]")
_FENCED = re.compile(r"^(```|~~~).*?(?:^\1|\Z)", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(\S.*)|^(\S.*)\n={3,}[ \t]*$", re.MULTILINE)
_TARGET = r"\((?:[^()\n]|\([^()\n]*\))*\)"
_IMAGE = re.compile(rf"!\[[^\[\]]*\]{_TARGET}")
_LINK = re.compile(rf"\[([^\[\]]*)\]{_TARGET}")
_MARKS = re.compile(r"^[ \t]*(?:#+|[-+*]|\d+\.)[ \t]|\*+|(?<!\w)__|__(?!\w)", re.MULTILINE)
_SPECIAL = re.compile(r"[\\`*\[\]<~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;|#?\w*$)")
_BLOCK_MARK = re.compile(r"^(\d+(?=[.)](?:\s|\\?$))|(?=[-+=#>|:]))", re.MULTILINE)
_WORD = re.compile(r"[^\W\d_]")


def tidy(text: str) -> str | None:
    """Text that a database accepts, with its lines kept."""
    return "\n".join(_UNSTORABLE.sub("", text).splitlines()).strip() or None


def cut(text: str, length: int) -> str:
    """At most `length` characters, ending at a word boundary where there is one."""
    if len(text) <= length:
        return text
    end = next((end for end in range(length, 0, -1) if text[end].isspace()), 0)
    return text[:end].rstrip() or text[: max(length, 0)]


def escaped(text: str) -> str:
    """Text in which Markdown finds no emphasis, code, link or HTML."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def inert_lines(text: str) -> str:
    """Unindented lines, of which none opens a heading, list, table or quotation."""
    return _BLOCK_MARK.sub(r"\1\\", text)


def first_heading(markdown: str) -> str | None:
    found = _HEADING.search(_FENCED.sub("", markdown))
    return tidy(_unmarked(found[1] or found[2]).rstrip("# ")) if found else None


def without_menus(markdown: str) -> str:
    """The plain words of the lines that hold more than links and images."""
    lines = _IMAGE.sub("", markdown).splitlines()
    return "\n".join(_unmarked(line) for line in lines if _WORD.search(_LINK.sub("", line)))


def _unmarked(line: str) -> str:
    return _MARKS.sub("", _LINK.sub(r"\1", _IMAGE.sub("", line)))
