"""Lets each page be asked for once, and withdraws what is no longer wanted when its turn comes."""

from collections.abc import Iterable, Iterator, Sequence

from crawlsuite.shops.collector import Collector
from crawlsuite.shops.discovery.way import Lead, Way
from crawlsuite.shops.survey import Survey


class Frontier:
    def __init__(self, survey: Survey, collector: Collector) -> None:
        self._survey, self._collector = survey, collector
        self.ways: Sequence[Way] = ()
        self._queued: dict[str, Lead] = {}
        self._sent: set[Lead] = set()

    def admit(self, leads: Iterable[Lead]) -> Iterator[Lead]:
        for lead in leads:
            if lead.reader:
                yield lead
                continue
            if any(way.holds_back(lead) for way in self.ways):
                continue
            key = self._survey.key(lead.url)
            earlier = self._queued.get(key)
            # A card overtakes a plain link to the same page, which may be far down the queue.
            overtakes = earlier and earlier.is_guess > lead.is_guess and earlier not in self._sent
            if (overtakes or not earlier) and not self._collector.has_read(lead.url):
                self._queued[key] = lead
                yield lead

    def again(self, url: str) -> Lead:
        lead = self._queued[self._survey.key(url)] = Lead(url, is_product=True, is_check=True)
        return lead

    def more(self) -> list[Lead]:
        """What to fetch now that nothing is left."""
        leads = list(self.admit(map(Lead, self._collector.duplicates.reconsidered())))
        for way in self.ways:
            leads = leads or list(self.admit(way.leads()))
        return leads

    def wants(self, lead: Lead, url: str) -> bool:
        """`url` differs from the lead's after a redirect."""
        if lead.reader:
            return True
        collector, key = self._collector, self._survey.key(lead.url)
        if collector.has_read(url):
            return False
        if self._survey.key(url) != key:
            return True
        if self._queued.get(key) is not lead:
            return False
        is_spared = not lead.is_check and collector.duplicates.spares(
            url, collector.consensus.card(url)
        )
        if is_spared or not all(way.wants(lead) for way in self.ways):
            del self._queued[key]  # It may be asked for again.
            self._sent.discard(lead)
            return False
        self._sent.add(lead)
        return True
