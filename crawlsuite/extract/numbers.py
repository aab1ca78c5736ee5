"""Numbers as shops write them."""

import re

# Every repeat is bounded, which keeps a search linear and the value finite.
NUMBER = (
    r"(?<!\d)(?<!\d[.,])"
    r"(?:[1-9]\d{0,2}(?:[ \xa0\u2009\u202f'.,]\d{3}(?!\d)){1,3}|\d{1,12})"
    r"(?:[.,]\d{1,6})?(?!\d)"
)
_DECIMALS = re.compile(r"(?:(?<=^0)[.,]\d+|[.,](?!\d{3}$)\d+|(?<=\d{4})[.,]\d+)$")


def to_number(text: str) -> float:
    """The value of a match of `NUMBER`. A mark before three digits sets off thousands."""
    decimals = _DECIMALS.search(text)
    whole, fraction = (text[: decimals.start()], decimals[0][1:]) if decimals else (text, "0")
    return float(f"{''.join(filter(str.isdigit, whole))}.{fraction}")
