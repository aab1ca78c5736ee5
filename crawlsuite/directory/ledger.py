"""Stores a run's people and where they were seen, and restores those of the run it resumes."""

from crawlsuite.directory.queries import save_attorneys, save_sightings, stored_attorneys
from crawlsuite.directory.roster import Roster
from crawlsuite.items import Attorney, Sightings
from crawlsuite.runs.ledger import Ledger
from crawlsuite.runs.run import Run


class DirectoryLedger(Ledger):
    item_type = Attorney

    def __init__(self, run: Run, roster: Roster) -> None:
        self._run = run
        self._roster = roster
        self._outcomes: dict[str, str] = {}

    def begin(self) -> None:
        seen_before = {uuid for step in self._run.done.values() for uuid in step.get("uuids", ())}
        self._roster.restore(stored_attorneys(seen_before).values())

    def write(self, items: list[Attorney | Sightings]) -> None:
        pages = [item for item in items if isinstance(item, Sightings)]
        people = [draft for page in pages for draft in page.drafts]
        people += [item for item in items if isinstance(item, Attorney)]
        save_sightings(pages)
        counts = self._run.account.items
        for uuid, outcome in save_attorneys(people).items():
            earlier = self._outcomes.get(uuid)
            if earlier in (None, "unchanged"):  # A person counts once, however often written.
                counts.subtract([earlier] if earlier else [])
                counts[outcome] += 1
                self._outcomes[uuid] = outcome
