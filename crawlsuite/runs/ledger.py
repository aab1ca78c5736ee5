"""What a run's spider and its pipelines share: the job's own view of the database."""

from typing import Any


class Ledger:
    """`begin`, `write` and `end` are each called in a transaction, on the database thread."""

    item_type: type  # The job's dataclass. Whatever a pipeline made of an item, `write` gets this.
    hub_to_match: int | None = None  # The hub whose matches are refreshed once the run is over.

    def begin(self) -> None:
        """The run has its lock and has fetched nothing yet."""

    def write(self, items: list[Any]) -> None:
        raise NotImplementedError

    def end(self, finished: bool) -> None:
        """Every item is written. Unless `finished`, the crawl was cut short."""
