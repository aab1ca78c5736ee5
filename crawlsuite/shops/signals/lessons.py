"""After a crawl: how each signal did on the pages that were read, and what to note of them."""

from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime, time

from crawlsuite.shops.signals.notes import Note, Notebook, Trust, offers_of, signals_at
from crawlsuite.shops.survey import CARDS, DATES, Found, Outcome, Survey

_REMEMBERED = 5  # Crawls.


def learn(old: Notebook, survey: Survey) -> Notebook:
    """Notes that are as they were stay the same objects."""
    # A resumed crawl's pages are older than its signals, and one cut short lacks some of those.
    is_telling = survey.is_whole_shop and survey.is_finished and not survey.is_resumed
    trust = _trust_after(old, survey) if is_telling else old.trust
    newest = max((d for dates in survey.signals[DATES].values() for d in dates), default="")
    outdated = survey.at.keys() | survey.outcomes.keys() | survey.redirects.keys()
    outdated -= {key for found in survey.found if found.confirmed_by for key in found.addresses}
    notes = {key: note for key, note in old.notes.items() if outdated.isdisjoint(note.addresses)}
    for found in survey.found if is_telling else ():
        if not found.confirmed_by:
            note = notes[survey.key(found.url)] = _note(found, survey, trust.turn)
            note.is_settled = not (note.signals.get(DATES) == newest and _is_today(newest))
    return Notebook(trust, notes)


def has_changed(note: Note, survey: Survey, read: Callable[[str], Found | None]) -> bool | None:
    """None if its page was not read."""
    for key in note.addresses:
        if found := read(key):
            return None if found.confirmed_by else offers_of(found.products) != note.offers
    is_gone = any(survey.outcome(key) is Outcome.GONE for key in note.addresses)
    return True if is_gone else None


def _trust_after(old: Notebook, survey: Survey) -> Trust:
    proofs, needless = Counter(old.trust.proofs), Counter[str]()
    missed, changes = set(), 0
    for note in old.notes.values():
        is_changed = has_changed(note, survey, survey.at.get)
        changes += bool(is_changed and survey.at.keys() & note.addresses)  # Not those gone.
        for name, is_flagged in note.flags(survey).items() if is_changed is not None else ():
            proofs[name] += is_flagged and bool(is_changed)
            needless[name] += is_flagged and not is_changed
            if is_changed and not is_flagged:
                missed.add(name)
    # A date that is always today flags every change, and would miss one later on the same day.
    missed |= {name for name, count in needless.items() if 2 * count > len(old.notes)}
    recent = [count for count in (*old.trust.changes, changes) if count][-_REMEMBERED:]
    kept = {name: count for name, count in proofs.items() if name not in missed}
    return Trust(old.trust.turn + 1, kept, recent)


def _note(found: Found, survey: Survey, turn: int) -> Note:
    addresses = sorted(found.addresses)
    signals = signals_at(addresses, survey)
    # A card speaks for one variant at most, and not at all if it has another price.
    cards = (card for key in addresses for card in survey.signals[CARDS].get(key, ()))
    price = f"{float(found.products[0].price or 0)} "
    if len(found.products) > 1 or not all(card.startswith(price) for card in cards):
        signals.pop(CARDS, None)
    return Note(addresses, offers_of(found.products), signals, turn)


def _is_today(text: str) -> bool:
    """In some time zone, and with no time of day but midnight."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return False
    return moment.time() == time() and abs((moment.date() - datetime.now(UTC).date()).days) <= 1
