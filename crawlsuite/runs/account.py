"""What a run did, and what keeps it from being complete."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from crawlsuite.redact import redact

PAGE_OUTCOMES = ("fetched", "rendered", "skipped", "blocked", "failed")
ITEM_OUTCOMES = ("new", "changed", "unchanged", "gone", "dropped")
URLS_SHOWN = 10
URLS_RECORDED = 1000


class Hold(NamedTuple):
    """A change that is not stored until a person accepts it by this name."""

    name: str
    cause: str


@dataclass
class Account:
    pages: Counter[str] = field(default_factory=Counter)
    items: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)  # By reason.
    problems: dict[str, list[str]] = field(default_factory=dict)  # The pages that each one hit.
    holds: dict[str, Hold] = field(default_factory=dict)  # By the problem that each one is.
    notes: list[str] = field(default_factory=list)
    is_wrong_call: bool = False  # Such as a city that the directory does not have.

    def problem(self, cause: str, url: str | None = None) -> None:
        """Record what makes the run incomplete."""
        urls = self.problems.setdefault(redact(cause), [])
        if url:
            urls.append(redact(url))

    def hold(self, problem: str, hold: Hold) -> None:
        self.holds[redact(problem)] = hold._replace(cause=redact(hold.cause))

    def note(self, text: str) -> None:
        if (text := redact(text)) not in self.notes:
            self.notes.append(text)

    def drop(self, reason: str) -> None:
        self.items["dropped"] += 1
        self.dropped[reason] += 1

    def progress(self) -> str:
        pages, items = _tally(self.pages, PAGE_OUTCOMES), _tally(self.items, ITEM_OUTCOMES)
        return f"pages: {pages or 'none yet'}; items: {items or 'none yet'}"

    def lines(self) -> list[str]:
        reasons = ", ".join(f"{reason}: {n}" for reason, n in self.dropped.most_common())
        lines = [
            f"Pages: {_tally(self.pages, PAGE_OUTCOMES, zeros=True)}",
            f"Items: {_tally(self.items, ITEM_OUTCOMES, zeros=True)}"
            + (f" ({reasons})" if reasons else ""),
            *self.notes,
        ]
        for cause, urls in self.problems.items():
            lines += [f"Problem: {cause}", *(f"  {url}" for url in urls[:URLS_SHOWN])]
            if len(urls) > URLS_SHOWN:
                lines.append(f"  and {len(urls) - URLS_SHOWN} more")
        return lines

    def as_record(self) -> dict[str, Any]:
        problems = {cause: urls[:URLS_RECORDED] for cause, urls in self.problems.items()}
        return {**vars(self), "problems": problems}


def _tally(counts: Counter[str], outcomes: tuple[str, ...], *, zeros: bool = False) -> str:
    return ", ".join(f"{counts[name]} {name}" for name in outcomes if zeros or counts[name])
