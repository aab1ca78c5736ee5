"""Stores people, and where they were seen."""

from typing import Any

from crawlsuite.directory.queries import save_attorneys, save_sightings, stored_attorneys
from crawlsuite.items import Attorney, Sightings
from crawlsuite.runs.run import NotForFeeds
from pipelines.persist import Persist
from spiders.cities.base import CitySpider


class PersistAttorneys(Persist[CitySpider]):
    async def process_item(self, item: Any) -> Any:
        await super().process_item(item)
        if isinstance(item, Sightings):
            raise NotForFeeds("stored")
        return item

    def begin(self) -> None:
        self._outcomes: dict[str, str] = {}
        self.spider.roster.restore(stored_attorneys(self.spider.seen_before()).values())

    def write(self, items: list[Any]) -> None:
        pages = [item for item in items if isinstance(item, Sightings)]
        people = [draft for page in pages for draft in page.drafts]
        people += [item for item in items if isinstance(item, Attorney)]
        save_sightings(pages)
        for uuid, outcome in save_attorneys(people).items():
            earlier = self._outcomes.get(uuid)
            if earlier in (None, "unchanged"):  # A person counts once, however often written.
                self.account.items.subtract([earlier] if earlier else [])
                self.account.items[outcome] += 1
                self._outcomes[uuid] = outcome
