"""Stores a run's people and where they were seen, and restores those of the run it resumes."""

from collections.abc import Iterable
from dataclasses import asdict

from crawlsuite.directory import queries
from crawlsuite.directory.merging import corrected, filled, has_changed_firm, has_moved
from crawlsuite.directory.revisions import Revisions
from crawlsuite.directory.roll_call import RollCall
from crawlsuite.directory.roster import Roster
from crawlsuite.items import Attorney, Sightings
from crawlsuite.runs.ledger import Ledger
from crawlsuite.runs.queries import save_checkpoints
from crawlsuite.runs.run import Run
from crawlsuite.storage.timestamps import timestamp


class DirectoryLedger(Ledger):
    """Only a person's final record, which has been through the pipelines, corrects a stored one."""

    item_type = Attorney

    def __init__(
        self, run: Run, source: str, city: str, roster: Roster, roll: RollCall, revisions: Revisions
    ) -> None:
        self._run = run
        self._source, self._city = source, city
        self._roster, self._roll, self._revisions = roster, roll, revisions
        self._outcomes: dict[str, str] = {}
        self._finals: set[str] = set()
        self._is_result: dict[str, bool] = {}  # Of everybody seen. The rest were only sponsored.

    def begin(self) -> None:
        seen_before = {uuid for step in self._run.done.values() for uuid in step.get("uuids", ())}
        people = queries.stored_attorneys(seen_before)
        for uuid, stored in people.items():
            if waiting := self._run.done.get(f"waiting {uuid}"):
                people[uuid] = self._updated(stored, Attorney(**waiting))
        self._roster.restore(people.values())
        self._roll.expected = queries.listed_people(self._source, self._city)

    def write(self, items: list[Attorney | Sightings]) -> None:
        pages = [item for item in items if isinstance(item, Sightings)]
        finals = [item for item in items if isinstance(item, Attorney)]
        self._mark_seen(pages)
        drafts = [draft for page in pages for draft in page.drafts]
        stored = queries.stored_attorneys({person.uuid for person in (*drafts, *finals)})
        self._merge(stored, drafts, self._set_revisions_aside(stored, finals))

    def end(self, finished: bool) -> None:
        account = self._run.account
        if finished:
            self._settle_revisions()
        if self._roll.departed:
            queries.mark_unlisted(self._city, self._roll.departed)
            account.items["gone"] += len(self._roll.departed)
        # A newcomer whom a pipeline dropped may have been stored already, as a draft.
        if finished and account.dropped and not account.problems:
            drafts = self._outcomes.keys() - self._finals
            dropped = [uuid for uuid in drafts if self._outcomes[uuid] == "new"]
            queries.discard_attorneys(dropped)
            account.items["new"] -= len(dropped)

    def _mark_seen(self, pages: list[Sightings]) -> None:
        news = {
            uuid: is_result
            for is_result in (False, True)
            for page in pages
            for uuid in (page.results if is_result else page.uuids)
            if self._is_result.get(uuid) not in (True, is_result)
        }
        self._is_result |= news
        queries.save_sightings(self._city, pages)
        queries.mark_seen(self._source, self._city, news)

    def _set_revisions_aside(
        self, stored: dict[str, Attorney], finals: list[Attorney]
    ) -> list[Attorney]:
        """Returns the other records. These go with the checkpoints, for a run that resumes this."""
        others, waiting, now = [], {}, timestamp()
        for final in finals:
            final.scraped_at = final.scraped_at or now
            older = None if self._outcomes.get(final.uuid) == "new" else stored.get(final.uuid)
            if older and self._revisions.must_wait(older, final, self._updated(older, final)):
                waiting[f"waiting {final.uuid}"] = asdict(final)
            else:
                others.append(final)
        if resume_key := self._run.spider.resume_key:
            save_checkpoints(resume_key, waiting)
        return others

    def _settle_revisions(self) -> None:
        account, waiting = self._run.account, self._revisions.waiting
        for note in self._revisions.notes():
            account.note(note)
        if doubt := self._revisions.doubt():
            account.problem(doubt)
            self._run.spider.retry_failures = False  # Resuming would replay the same answers.
        else:
            self._merge(queries.stored_attorneys(waiting), [], list(waiting.values()))

    def _merge(
        self, stored: dict[str, Attorney], drafts: list[Attorney], finals: list[Attorney]
    ) -> None:
        merged = {p.uuid: stored[p.uuid] for p in (*drafts, *finals) if p.uuid in stored}
        for final in finals:
            older = merged.get(final.uuid)
            merged[final.uuid] = self._updated(older, final) if older else final
            self._finals.add(final.uuid)
        for draft in drafts:
            older = merged.get(draft.uuid)
            merged[draft.uuid] = filled(older, draft) if older else draft
        queries.save_attorneys(merged.values())
        queries.save_moves(
            stored[uuid]
            for uuid, person in merged.items()
            if uuid in stored
            and self._outcomes.get(uuid) != "new"
            and has_moved(stored[uuid], person)
        )
        self._count(stored, merged.values())

    def _updated(self, stored: Attorney, final: Attorney) -> Attorney:
        # Another city's crawl may have stored a later record while this one waited.
        is_late = (final.scraped_at or "") < (stored.scraped_at or "")
        # A sponsored card may carry a number of its own, to count the calls that it brings.
        is_advert = self._is_result.get(final.uuid) is False and not final.profile_tier
        if is_late or (is_advert and stored.city and not has_changed_firm(stored, final)):
            return filled(stored, final)
        return corrected(stored, final)

    def _count(self, stored: dict[str, Attorney], people: Iterable[Attorney]) -> None:
        counts = self._run.account.items
        for person in people:
            earlier = self._outcomes.get(person.uuid)
            if earlier not in (None, "unchanged"):  # A person counts once, however often written.
                continue
            outcome = "new"
            if older := stored.get(person.uuid):
                older.scraped_at = person.scraped_at
                outcome = "unchanged" if older == person else "changed"
            if earlier:
                counts[earlier] -= 1
            counts[outcome] += 1
            self._outcomes[person.uuid] = outcome
