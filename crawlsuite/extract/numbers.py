"""Numbers as shops write them, in any script's digits."""

import re

# Every repeat is bounded, which keeps a search linear and the value finite.
NUMBER = (
    r"(?<!\d)(?<!\d[.,٫])"
    r"(?:(?!0)\d{1,2}(?:,\d\d){1,3},\d{3}(?!\d)"  # Lakhs and crores.
    r"|(?!0)\d{1,3}(?:[ \xa0\u2009\u202f'’٬،.,，]\d{3}(?!\d)){1,3}|\d{1,12})"
    r"(?:[.,٫]\d{1,6})?(?!\d)"
)
_LAST_MARK = re.compile(r"(.*)([.,٫])(\d+)")


def to_number(text: str, decimals: int = 2) -> float:
    """The value of a match of `NUMBER`. `decimals` is how many the unit is written with."""
    whole, fraction = text, "0"
    if (parts := _LAST_MARK.fullmatch(text)) and _is_point(parts[1], parts[2], parts[3], decimals):
        whole, fraction = parts[1], parts[3]
    return float(f"{''.join(filter(str.isdigit, whole))}.{fraction}")


def _is_point(before: str, mark: str, after: str, decimals: int) -> bool:
    """A mark before three digits sets off thousands, unless the rest of the number denies it."""
    if len(after) != 3 or mark == "٫":
        return True
    if not before.isdigit():
        return mark not in before
    return decimals == 3 or before == "0" or len(before) > 3
