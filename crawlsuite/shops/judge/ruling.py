"""What the judge returns."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from crawlsuite.runs.account import Hold
from crawlsuite.shops.rows import Row
from crawlsuite.shops.survey import Finding

SHRINK, PRICES, DETAILS, NAMES, SOURCE, UNPRICED = HOLDS = (
    "shrink",
    "prices",
    "details",
    "names",
    "source",
    "unpriced",
)

_FEW, _SHARE = 2, 0.3


def is_many(count: int, among: int, share: float = _SHARE) -> bool:
    """Whether something has happened to more of a shop than chance or daily trade explains."""
    return count > max(share * among, min(_FEW, among - 1)) and among > 1


@dataclass(eq=False, slots=True)
class Write:
    row: Row  # As it is to be.
    old: Row | None = None
    outcome: str = "new"  # Or changed, or unchanged.
    event: str | None = "new"  # For the price history.
    stock_event: str | None = None  # The same: out_of_stock or back_in_stock.
    is_usurper: bool = False  # Another product has the row now, so its matches end.


@dataclass
class Ruling:
    accepted: Collection[str] = ()
    writes: list[Write] = field(default_factory=list)
    marks: dict[Row, str] = field(default_factory=dict)  # A new status, and no other change.
    removals: list[Row] = field(default_factory=list)
    doubles: dict[Row, Write] = field(default_factory=dict)  # Each gives way to that one.
    held: Counter[str] = field(default_factory=Counter)  # How many changes wait, by hold.
    doubts_reading: bool = False  # So much is unpriced or gone that a selector may be at fault.
    lost_details: list[str] = field(default_factory=list)
    problems: list[Finding] = field(default_factory=list)  # With any, the run is incomplete.
    questions: dict[str, Hold] = field(default_factory=dict)  # Problems that a person can lift.
    notes: list[str] = field(default_factory=list)
    sources: set[str] = field(default_factory=set)  # These two are kept for the next crawl.
    dead: set[str] = field(default_factory=set)

    def problem(self, text: str, urls: Iterable[str] = ()) -> None:
        self.problems.append(Finding(text, tuple(urls)))

    def holds(self, name: str, what: str, consequence: str, urls: Iterable[str] = ()) -> bool:
        """Name something that needs a person's word. True unless they have given it."""
        if name in self.accepted:
            self.notes.append(f"Accepted: {what}.")
            return False
        argument = "accept_shrink=1" if name == SHRINK else f"accept={name}"
        advice = f"If the store really has changed so, run again with -a {argument}"
        cause = f"{what}, so {consequence}."
        self.problem(text := f"{cause} {advice}", urls)
        self.questions[text] = Hold(name, cause)
        return True

    def withhold(self, name: str, writes: Iterable[Write]) -> None:
        held = set(writes)
        self.held[name] += len(held)
        self.writes = [write for write in self.writes if write not in held]
        self.doubles = {row: kept for row, kept in self.doubles.items() if kept not in held}

    def newcomers(self) -> list[Write]:
        return [write for write in self.writes if write.outcome == "new"]
