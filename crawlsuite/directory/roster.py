"""Holds each person's record until it is as full as this crawl can make it."""

from collections.abc import Iterable, KeysView

from crawlsuite.directory.merging import corrected, filled
from crawlsuite.directory.source import Card
from crawlsuite.items import Attorney


class Roster:
    """A sponsored card says little, so its person waits for a result card or the crawl's end."""

    def __init__(self, limit: int | None = None) -> None:
        self._limit = limit
        self._tiers: dict[str, tuple[str, ...]] = {}  # The kinds of card read for each person.
        self._waiting: dict[str, Attorney] = {}

    def __len__(self) -> int:
        return len(self._tiers)

    def __contains__(self, uuid: str) -> bool:
        return uuid in self._tiers

    @property
    def is_full(self) -> bool:
        return len(self._tiers) == self._limit

    @property
    def uuids(self) -> KeysView[str]:
        return self._tiers.keys()

    def restore(self, people: Iterable[Attorney]) -> None:
        for person in people:
            self._tiers[person.uuid], self._waiting[person.uuid] = (), person

    def read(self, cards: Iterable[Card], now: str) -> tuple[list[Attorney], list[Attorney]]:
        """The records that are now ready, and the other ones that these cards gave."""
        ready, others = [], []
        for card in cards:
            tiers = self._tiers.get(card.uuid)
            if self.is_full if tiers is None else card.tier in tiers:
                continue
            self._tiers[card.uuid] = (*(tiers or ()), card.tier)
            person = card.attorney()
            person.scraped_at = now
            if earlier := self._waiting.pop(card.uuid, None):
                person = filled(earlier, person) if card.sponsored else corrected(earlier, person)
            if earlier or tiers is None:
                if not card.sponsored:
                    ready.append(person)
                    continue
                self._waiting[card.uuid] = person
            others.append(person)
        return ready, others

    def release(self, uuids: Iterable[str] | None = None) -> list[Attorney]:
        """Give up waiting for these people, or for everybody."""
        wanted = list(self._waiting) if uuids is None else uuids
        return [self._waiting.pop(uuid) for uuid in wanted if uuid in self._waiting]
