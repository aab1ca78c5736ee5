"""What the signals said of a page when it was last read, and what they say now."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import median_low
from zlib import crc32

from crawlsuite.items import Product
from crawlsuite.shops.survey import CARDS, DATES, Survey

SMALL_SHOP = 500  # Products. A smaller one is simply read in full.
PROOFS = 20  # Real changes that a signal must have flagged, with no miss, to be trusted.


@dataclass(eq=False, slots=True)
class Note:
    addresses: list[str]  # The key of each that leads to the page.
    offers: int  # A checksum of its prices and stock.
    signals: dict[str, str]
    turn: int  # The crawl that read it.
    is_settled: bool = True  # If not, its date is today's, and will not show a second change.

    def flags(self, survey: Survey) -> dict[str, bool]:
        """For each signal that was noted, whether it says something else now, or nothing."""
        now = signals_at(self.addresses, survey)
        flags = {name: value != now.get(name) for name, value in self.signals.items()}
        if not (self.is_settled or flags.get(DATES)):
            flags.pop(DATES, None)
        return flags


@dataclass
class Trust:
    turn: int = 0
    proofs: dict[str, int] = field(default_factory=dict)  # Since each signal's last miss.
    changes: list[int] = field(default_factory=list)  # In each of the last crawls that had any.

    @property
    def usual_changes(self) -> int:
        """A sale or a quiet spell must not alter what is expected of an ordinary day."""
        return median_low(self.changes or [0])

    @property
    def trusted(self) -> set[str]:
        return {name for name, count in self.proofs.items() if count >= PROOFS}


@dataclass
class Notebook:
    trust: Trust = field(default_factory=Trust)
    notes: dict[str, Note] = field(default_factory=dict)


def offers_of(products: Iterable[Product]) -> int:
    offers = sorted((float(p.price), p.availability or "") for p in products if p.price)
    return crc32(repr(offers).encode())


def signals_at(addresses: list[str], survey: Survey) -> dict[str, str]:
    signals = {}
    for name, by_address in survey.signals.items():
        if values := sorted({value for key in addresses for value in by_address.get(key, ())}):
            text = "\n".join(values)
            signals[name] = f"{crc32(text.encode()):x}" if name == CARDS else text
    return signals
