"""The text that a product's vector is made from."""

import re
from collections.abc import Callable

from crawlsuite.matching.entries import Entry
from crawlsuite.matching.text import LONGEST_NAME, written_name

NAME_WORDS = 12  # Enough to say what a thing is, and a model's time grows with the text.


def name_only(entry: Entry) -> str:
    words = re.findall(r"[^\W_]+", written_name(entry.name))
    return " ".join(words[:NAME_WORDS]) or entry.name.lower()[:LONGEST_NAME]


def seven_lines(entry: Entry) -> str:
    size = entry.size
    lines = {
        "Name": entry.name,
        "SKU": entry.sku,
        "Category": entry.category,
        "Units": size and size.units,
        "Price": entry.price and f"{entry.price:g}",
        "Amount": size and f"{size.amount:g}",
        "Description": entry.description,
    }
    return "\n".join(f"{label}: {value or ''}" for label, value in lines.items())


PROMPTS: dict[str, Callable[[Entry], str]] = {"name": name_only, "full": seven_lines}
