"""Tells a person's removal of matches from a wipe, which is no verdict."""

from dataclasses import dataclass


def is_wipe(removed: int, written: int) -> bool:
    """The hub removes one match at a time. Only a program removes all that we have written."""
    return removed == written > 1


@dataclass
class Deletions:
    """What has been made of the matches that were removed in the hub."""

    rejected: int = 0
    wiped: int = 0

    def __add__(self, other: "Deletions") -> "Deletions":
        return Deletions(self.rejected + other.rejected, self.wiped + other.wiped)

    def sentences(self) -> list[str]:
        rejected = (
            f"Matches removed in the hub, and so taken as rejections: {self.rejected}. "
            "`crawlsuite review list` shows them, and `review undo` takes them back."
        )
        wiped = f"All {self.wiped} matches had gone at once, which is taken for no verdict."
        return [rejected] * bool(self.rejected) + [wiped] * bool(self.wiped)
