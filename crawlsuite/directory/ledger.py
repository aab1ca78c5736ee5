"""Stores a run's people and where they were seen, and restores those of the run it resumes."""

from dataclasses import replace

from crawlsuite.directory.queries import (
    discard_attorneys,
    save_attorneys,
    save_sightings,
    stored_attorneys,
)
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
        self._finals: dict[str, Attorney] = {}  # As they came out of the pipelines.

    def begin(self) -> None:
        seen_before = {uuid for step in self._run.done.values() for uuid in step.get("uuids", ())}
        self._roster.restore(stored_attorneys(seen_before).values())

    def write(self, items: list[Attorney | Sightings]) -> None:
        pages = [item for item in items if isinstance(item, Sightings)]
        finals = [item for item in items if isinstance(item, Attorney)]
        self._finals |= {person.uuid: person for person in finals}
        people = [self._under_final(draft) for page in pages for draft in page.drafts] + finals
        save_sightings(pages)
        counts = self._run.account.items
        for uuid, outcome in save_attorneys(people).items():
            earlier = self._outcomes.get(uuid)
            if earlier in (None, "unchanged"):  # A person counts once, however often written.
                counts.subtract([earlier] if earlier else [])
                counts[outcome] += 1
                self._outcomes[uuid] = outcome

    def end(self, finished: bool) -> None:
        """A newcomer whom a pipeline dropped may have been stored already, as a draft."""
        account = self._run.account
        if finished and account.dropped and not account.problems:
            drafts = self._outcomes.keys() - self._finals.keys()
            dropped = [uuid for uuid in drafts if self._outcomes[uuid] == "new"]
            discard_attorneys(dropped)
            account.items["new"] -= len(dropped)

    def _under_final(self, draft: Attorney) -> Attorney:
        """A draft has been through no pipeline, so it only fills the blanks of what has."""
        if final := self._finals.get(draft.uuid):
            return replace(draft, **{n: v for n in final.__slots__ if (v := getattr(final, n))})
        return draft
