"""Whether a sale price holds today."""

import re
from datetime import date, datetime


def is_on(starts: str, ends: str) -> bool:
    """Either end may be blank. A ValueError names a date that cannot be read."""
    return not (starts and _from_now(starts) > 0) and not (ends and _from_now(ends) < 0)


def _from_now(text: str) -> float:
    """Above 0 in the future. WooCommerce's sales run for whole days, and Google's to the minute."""
    try:
        if "T" in text:
            return datetime.fromisoformat(text).timestamp() - datetime.now().timestamp()
        return (date.fromisoformat(re.split(r"\s", text)[0]) - date.today()).days
    except ValueError:
        raise ValueError(f"the sale's date {text!r} must be written as 2030-12-31") from None
