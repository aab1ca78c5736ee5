"""A quick refresh: known products' pages wait until the signals are in, and most are never read.

1. Those that a signal flags or none vouches for are read, with the oldest of the rest as a test.
2. If a trusted signal has missed a change among them, all are read.
3. Otherwise the rest are confirmed as they are stored.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from math import ceil
from zlib import crc32

from crawlsuite.shops.discovery.way import Home, Lead, Way
from crawlsuite.shops.rows import GONE, ON_SALE, Row
from crawlsuite.shops.signals.lessons import has_changed
from crawlsuite.shops.signals.notes import SMALL_SHOP, Note, offers_of
from crawlsuite.shops.survey import CARDS, DATES, VALIDATORS, Found, Survey

ROTATION = 30
_TELLING_LULL = 8  # With fewer changes in a usual crawl, one with none is nothing strange.
_SURE = 7  # A sample that should hold this many changes has none once in a thousand times.


class Shortcut(Way):
    def __init__(self, survey: Survey, home: Home, read: Callable[[str], Found | None]) -> None:
        super().__init__(survey, home)
        self._read, notebook = read, home.stored.notebook
        self._trust, self._notes = notebook.trust, notebook.notes.values()
        self._rows = _vouchable(home, survey) if self._trust.trusted else {}
        self._note_at = {key: note for note in self._rows for key in note.addresses}
        self._waiting: dict[Note, dict[str, Lead]] = defaultdict(dict)
        self._vouched: dict[Note, str] | None = None  # By which signal.
        self._to_ask: list[Note] = []  # With a conditional request.

    def holds_back(self, lead: Lead) -> bool:
        key = self.survey.key(lead.url)
        if self._vouched is not None or key not in self._note_at:
            return False
        self._waiting[self._note_at[key]].setdefault(key, lead)
        return True

    def leads(self) -> list[Lead]:
        if self._vouched is None:
            self._vouched = {}
            if due := self._release(self._plan(self._vouched)):
                return due
        if self._waiting and (liars := self._liars()):
            self.notes.append(f"The {' and '.join(liars)} missed a change, so all pages were read.")
            return self._release(list(self._waiting))
        if asked := [self._conditional(note) for note in self._to_ask if note in self._waiting]:
            self._to_ask = []
            return asked
        for note in self._vouched.keys() & self._waiting.keys():
            self._confirm(note, self._vouched[note])
        return self._release(list(self._waiting))

    def unchanged(self, lead: Lead) -> None:
        """The server has answered a conditional request so."""
        self._confirm(self._note_at[self.survey.key(lead.url)], VALIDATORS)

    def conclude(self) -> None:
        counts = Counter[str | None]()
        for found in self.survey.found:
            counts[found.confirmed_by] += len(found.products)
        read = counts.pop(None, 0)
        how = ", ".join(f"{count} by {name}" for name, count in counts.most_common())
        confirmed = f"{counts.total()} confirmed" + (f": {how}" if how else "")
        self.notes.append(f"{read} products were read, and {confirmed}.")

    def _plan(self, vouched: dict[Note, str]) -> list[Note]:
        """Sort the waiting pages, and return those to read at once."""
        trusted, due, unsure = self._trust.trusted, [], []
        for note in self._waiting:
            flags = note.flags(self.survey)
            heeded = [name for name in (CARDS, DATES) if name in flags and name in trusted]
            if flags.get(CARDS) or any(flags[name] for name in heeded):
                due.append(note)
            elif heeded:
                vouched[note] = heeded[0]
            else:
                unsure.append(note)
        can_ask = VALIDATORS in trusted
        self._to_ask = [note for note in unsure if can_ask and VALIDATORS in note.signals]
        skippable = sorted([*vouched, *self._to_ask], key=_age)
        sample = skippable[: self._sample_size(len(due) if vouched else None)]
        return [*due, *set(unsure).difference(self._to_ask), *sample]

    def _sample_size(self, flagged: int | None) -> int:
        """Far fewer flags than usual may be a quiet day, or a signal that has frozen."""
        pages, usual = len(self._waiting), self._trust.usual_changes
        size = pages / ROTATION
        if flagged is not None and usual >= _TELLING_LULL and flagged < usual / 2:
            size = max(size, pages * _SURE / (usual - flagged))
        return ceil(size)

    def _liars(self) -> list[str]:
        changed = (note for note in self._notes if has_changed(note, self.survey, self._read))
        flags = (pair for note in changed for pair in note.flags(self.survey).items())
        return sorted(self._trust.trusted & {name for name, is_flagged in flags if not is_flagged})

    def _release(self, notes: Iterable[Note]) -> list[Lead]:
        leads = (pair for note in notes for pair in self._waiting.pop(note).items())
        return [Lead(lead.url, is_product=True) for key, lead in leads if not self._read(key)]

    def _conditional(self, note: Note) -> Lead:
        url, validator = self._rows[note][0].page, note.signals[VALIDATORS].partition("\n")[0]
        return Lead(url, is_product=True, is_check=True, validator=validator)

    def _confirm(self, note: Note, signal: str) -> None:
        rows = self._rows[note]
        found = Found(rows[0].page, [replace(row.product) for row in rows], confirmed_by=signal)
        self.survey.add(found)
        for lead in self._waiting.pop(note, {}).values():
            self.survey.lead(lead.url, found)


def _vouchable(home: Home, survey: Survey) -> dict[Note, list[Row]]:
    """The pages that are stored as they were last read, and that none of our figures rests on."""
    stored, pages = home.stored, defaultdict(list)
    for row in stored.rows if len(stored.rows) >= SMALL_SHOP else ():
        if row.status != GONE:
            pages[survey.key(row.page)].append(row)
    vouchable = {}
    for note in stored.notebook.notes.values():
        rows = next(filter(None, map(pages.get, note.addresses)), [])
        is_plain = all(row.status in ON_SALE and row.id not in stored.watched for row in rows)
        is_as_read = offers_of(row.product for row in rows) == note.offers
        if rows and is_plain and is_as_read and note.is_settled:
            vouchable[note] = rows
    return vouchable


def _age(note: Note) -> tuple[int, int]:
    """The longest unread first. Those of one crawl are mixed, so that a sample spans the shop."""
    return note.turn, crc32(note.addresses[0].encode())
