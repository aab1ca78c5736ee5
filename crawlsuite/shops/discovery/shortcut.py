"""A quick refresh: known products' pages wait until the signals are in, and most are never read.

1. Those that a signal flags or none vouches for are read, with the oldest of the rest as a test.
2. Those that only the server can vouch for get a conditional request.
3. If far fewer changes have turned up than usual, more are read as a test.
4. If a trusted signal has missed a change at any step, all are read.
5. Otherwise the rest are confirmed as they are stored.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from math import ceil, sqrt
from zlib import crc32

from crawlsuite.shops.discovery.way import Home, Lead, Way
from crawlsuite.shops.rows import GONE, ON_SALE, Row
from crawlsuite.shops.signals.lessons import has_changed
from crawlsuite.shops.signals.notes import SMALL_SHOP, Note, offers_of
from crawlsuite.shops.survey import CARDS, DATES, VALIDATORS, Found, Survey

ROTATION = 30
_TELLING_LULL = 8  # With fewer changes in a usual crawl, half as many are nothing strange.
_SURE = 7  # A sample that should hold this many changes has none once in a thousand times.


class Shortcut(Way):
    def __init__(self, survey: Survey, home: Home, read: Callable[[str], Found | None]) -> None:
        super().__init__(survey, home)
        self._read, notebook = read, home.stored.notebook
        self._trust, self._notes = notebook.trust, notebook.notes.values()
        self._rows = _vouchable(home, survey) if self._trust.trusted else {}
        self._note_at = {key: note for note in self._rows for key in note.addresses}
        self._waiting: dict[Note, dict[str, Lead]] = defaultdict(dict)
        self._vouched: dict[Note, str] = {}  # By which signal.
        self._is_holding = True
        self._rounds = self._in_rounds()

    def holds_back(self, lead: Lead) -> bool:
        key = self.survey.key(lead.url)
        if not self._is_holding or key not in self._note_at:
            return False
        self._waiting[self._note_at[key]].setdefault(key, lead)
        return True

    def leads(self) -> list[Lead]:
        self._is_holding = False
        return next(filter(None, self._rounds), [])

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

    def _in_rounds(self) -> Iterator[list[Lead]]:
        """Each is drawn up when the one before has been answered."""
        due, to_ask = self._sort()
        rota = sorted([*self._vouched, *to_ask], key=_age)[: ceil(len(self._waiting) / ROTATION)]
        # Asking costs a request anyway, so the server is tested before it is asked, every time.
        test = _oldest(to_ask, _SURE / (self._trust.usual_changes or 1))
        yield self._release(dict.fromkeys([*due, *rota, *test]))
        if not self._liars():
            yield [self._conditional(note) for note in to_ask if note in self._waiting]
        if not self._liars():
            unread = self._vouched.keys() & self._waiting.keys()
            yield self._release(_oldest(unread, self._share_to_test()))
        if self._waiting and (liars := self._liars()):
            self.notes.append(f"The {' and '.join(liars)} missed a change, so all pages were read.")
        else:
            for note in self._vouched.keys() & self._waiting.keys():
                self._confirm(note, self._vouched[note])
        yield self._release(list(self._waiting))

    def _sort(self) -> tuple[list[Note], list[Note]]:
        """Note the pages that a signal vouches for. Returns those to read, and to ask about."""
        trusted, due, to_ask = self._trust.trusted, [], []
        for note in self._waiting:
            flags = note.flags(self.survey)
            heeded = [name for name in (CARDS, DATES) if name in flags and name in trusted]
            if flags.get(CARDS) or any(flags[name] for name in heeded):
                due.append(note)
            elif heeded:
                self._vouched[note] = heeded[0]
            elif VALIDATORS in trusted and VALIDATORS in note.signals:
                to_ask.append(note)
            else:
                due.append(note)
        return due, to_ask

    def _share_to_test(self) -> float:
        """Far fewer changes than usual may be a quiet day, or a signal that has frozen."""
        usual, found = self._trust.usual_changes, len(self._changed())
        by_chance = min(usual / 2, 3 * sqrt(usual)) if usual >= _TELLING_LULL else usual - 1
        return _SURE / (usual - found) if usual - found > max(by_chance, 0) else 0

    def _changed(self) -> list[Note]:
        return [note for note in self._notes if has_changed(note, self.survey, self._read)]

    def _liars(self) -> list[str]:
        flags = (pair for note in self._changed() for pair in note.flags(self.survey).items())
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
        if rows and is_plain and is_as_read:
            vouchable[note] = rows
    return vouchable


def _oldest(notes: Collection[Note], share: float) -> list[Note]:
    return sorted(notes, key=_age)[: ceil(len(notes) * share)]


def _age(note: Note) -> tuple[int, int]:
    """The longest unread first. Those of one crawl are mixed, so that a sample spans the shop."""
    return note.turn, crc32(note.addresses[0].encode())
