"""What a product can be recognised by."""

from collections.abc import Sequence
from typing import NamedTuple

from crawlsuite.items import Product

_NEAR_PRICE = 1.25


class Marks(NamedTuple):
    """Each is a set, since a page has a value for each variant. An empty one says nothing."""

    platform_id: frozenset[str]
    gtin: frozenset[str]
    sku: frozenset[str]
    name: frozenset[str]
    slug: frozenset[str]
    description: frozenset[str]
    image: frozenset[str]
    price: frozenset[float]
    size: frozenset[float]


def marks_of(address: str, products: Sequence[Product]) -> Marks:
    """`address` is the key of the page that shows these variants."""
    shown = products[0]
    return Marks(
        platform_id=frozenset(p.platform_id for p in products if p.platform_id),
        gtin=frozenset(p.gtin.zfill(14) for p in products if p.gtin),
        sku=frozenset(p.sku.casefold() for p in products if p.sku),
        name=frozenset([shown.name.casefold()] if shown.name else ()),
        slug=frozenset([slug_of(address)]),
        description=frozenset([shown.description] if shown.description else ()),
        # A shop that moves keeps its pictures' names, if not their folders.
        image=frozenset(url.partition("?")[0].rpartition("/")[2] for url in shown.images[:1]),
        price=frozenset(p.price for p in products if p.price),
        size=frozenset(p.amount for p in products if p.size_known),
    )


def slug_of(address: str) -> str:
    """The end of an address, which stays when a product is filed under another section."""
    path, mark, query = address.partition("?")
    return f"{path.rpartition('/')[2]}{mark}{query}"


def is_priced_alike(one: Marks, other: Marks) -> bool:
    low, high = sorted(min(marks.price, default=0) for marks in (one, other))
    return high <= _NEAR_PRICE * low


def weigh(one: Marks, other: Marks, weights: dict[str, tuple[float, float]]) -> float:
    """`weights` has, for each mark, what agreeing and what differing are worth."""
    total = 0.0
    for name, (agreeing, differing) in weights.items():
        ours, theirs = getattr(one, name), getattr(other, name)
        if ours and theirs:
            total += differing if ours.isdisjoint(theirs) else agreeing
    return total
