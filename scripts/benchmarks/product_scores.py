"""F1 of prices and SKUs against the accepted values of each page."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

ATTRIBUTES = ("price", "sku")


def scores(
    truth: Mapping[str, Mapping[str, Any]], found: Mapping[str, Mapping[str, Any]]
) -> dict[str, float]:
    """A wrong value counts against both precision and recall; no value, only against recall."""
    result = {}
    for attribute in ATTRIBUTES:
        right = given = wanted = 0
        for page, labels in truth.items():
            accepted = {_normal(attribute, value) for value in labels.get(attribute) or ()}
            value = found.get(page, {}).get(attribute)
            wanted += bool(accepted)
            if value:
                given += 1
                right += _normal(attribute, value) in accepted
        result[attribute] = 2 * right / (given + wanted) if right else 0.0
    return result


def _normal(attribute: str, value: object) -> Decimal | str:
    text = str(value).strip()
    return Decimal(text) if attribute == "price" else text
