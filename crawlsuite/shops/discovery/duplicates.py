"""Learns which part of a shop's addresses names the product, so that none is fetched twice.

A rule says: in addresses of this shape, this part (the last segment, or a parameter) is enough.
Each page that is read tests every rule. One is used once it has been right twice. It ends at its
first miss, and the addresses that it spared are then fetched after all.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from crawlsuite.shops.discovery.addresses import shape_of
from crawlsuite.shops.identity.marks import slug_of
from crawlsuite.shops.page import Card
from crawlsuite.shops.survey import Found

_PROOFS = 2
_FIRST_CHECK = 8  # After so many spared addresses one is read, and again as they double.
_ID = "platform id"


@dataclass(eq=False)
class _Rule:
    proofs: set[Found] = field(default_factory=set)
    trials: int = 0  # Addresses that were let through to test it.
    allowed: int = _PROOFS  # Trials. It doubles each time that they prove nothing.
    has_missed: bool = False

    @property
    def holds(self) -> bool:
        return len(self.proofs) >= _PROOFS and not self.has_missed


class Duplicates:
    def __init__(self, key: Callable[[str], str]) -> None:
        self._key = key
        self._owners: dict[tuple[str, str], Found] = {}
        self._rules: dict[Hashable, _Rule] = defaultdict(_Rule)
        self._spared: dict[str, tuple[_Rule, Found]] = {}
        self._let_through: set[str] = set()
        self._next_check = _FIRST_CHECK

    def learn(self, url: str, found: Found | None) -> None:
        """The address has shown this product, or none."""
        for rule, owner in self._guesses(url):
            if owner is found:
                rule.proofs.add(owner)
            else:
                rule.has_missed = True
        if found:
            ids = [(_ID, product.platform_id) for product in found.products if product.platform_id]
            for part in (*self._parts(url), *self._parts(found.canonical or url), *ids):
                self._owners.setdefault(part, found)

    def spares(self, url: str, card: Card | None) -> bool:
        """Whether the address is taken for a known product's. A few are read as a check."""
        guesses = [] if url in self._let_through else self._guesses(url)
        usable = [
            (rule, owner) for rule, owner in guesses if not rule.has_missed and _fits(card, owner)
        ]
        if not usable:
            return False
        rule, owner = max(usable, key=lambda guess: guess[0].holds)
        if not rule.holds and rule.trials < rule.allowed:
            rule.trials += 1
        elif rule.holds and len(self._spared) >= self._next_check:
            self._next_check *= 2
        else:  # If its rule is still on trial, it waits for the outcome.
            self._spared[url] = rule, owner
            return True
        self._let_through.add(url)
        return False

    def reconsidered(self) -> list[str]:
        """The addresses that were spared by a rule that has not held."""
        urls = [url for url, (rule, _) in self._spared.items() if not rule.holds]
        for url in urls:
            rule, _ = self._spared.pop(url)
            rule.allowed = 2 * rule.trials
        return urls

    def spared(self) -> dict[str, Found]:
        return {url: owner for url, (_, owner) in self._spared.items()}

    def summary(self) -> str:
        return (
            f"{len(self._spared)} further addresses of known products were not fetched. "
            "Their pattern was checked by sample."
        )

    def _guesses(self, url: str) -> Iterator[tuple[_Rule, Found]]:
        shape = shape_of(url)._replace(section="")
        for name, value in self._parts(url):
            for kind in (name, _ID):
                if owner := self._owners.get((kind, value)):
                    yield self._rules[shape, name, kind], owner

    def _parts(self, url: str) -> list[tuple[str, str]]:
        path, _, query = self._key(url).partition("?")
        return [("/", slug_of(path)), *(parse_qsl(query) if query else ())]


def _fits(card: Card | None, owner: Found) -> bool:
    """Two sections may each have a product of one name. Their cards then tend to differ."""
    prices = {product.price for product in owner.products}
    return card is None or card.price is None or card.price in prices or prices == {None}
