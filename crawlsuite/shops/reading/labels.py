"""Facts that a page states as a label and a value: "Brand: Acme", or two cells of a table."""

import re
from collections.abc import Iterator

from crawlsuite.shops.reading.view import View

_MAX_LINE = 100  # Characters.


def label(names: str) -> re.Pattern[str]:
    """A pattern for a piece that starts with one of these lower-case names."""
    return re.compile(rf"\n(?:{names})\.?(?:[ ]?[:：#][ ]?|(?=\n)|[ ](?=\d))")


def labelled(view: View, pattern: re.Pattern[str]) -> Iterator[str]:
    """The product's own values for a label, those after its title first."""
    found = [
        (view.piece_at(match.start()), len(match[0]) - 1) for match in pattern.finditer(view.lower)
    ]
    for index, length in sorted(found, key=lambda one: one[0] < view.at):
        piece = view.pieces[index]
        if len(piece) > _MAX_LINE or index < view.at - 10 or not view.owns(view.nodes[index]):
            continue
        values = (
            text.strip(" :：") for text in (piece[length:], *view.pieces[index + 1 : index + 3])
        )
        is_heading = (
            view.pieces[index + 1 : index + 2]
            and view.pieces[index + 1].endswith(":")
            and len(view.pieces[index + 1]) > 1
        )
        if (value := next(filter(None, values), None)) and (piece[length:] or not is_heading):
            yield value
