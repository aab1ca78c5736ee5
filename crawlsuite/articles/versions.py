"""Which of two readings of one link to keep. A good text is never given up for a part of it."""

import re
from dataclasses import replace

from crawlsuite.items import Article

_LONGEST_NOTICE = 1200  # Characters.
_RELATED = 0.5  # The share of its words that a new version has from the old one.


def better_of(new: Article, old: Article | None) -> Article:
    """The old one, if it stays, takes the new one's place among the top stories."""
    if old is None or not (_richness(old) > _richness(new) or _is_less(new, old)):
        return new
    return replace(old, rank=new.rank, score=new.score, item_id=new.item_id)


def is_final(stored: Article) -> bool:
    """A teaser, a description or a wall may give way to the text on another day."""
    return bool(stored.content) and not stored.is_teaser


def share_within(text: str, other: str) -> float:
    """How much of a text the other has too, from 0 to 1."""
    runs = _runs(text)
    return len(runs & _runs(other)) / len(runs) if runs else float(text in other)


def _richness(article: Article) -> tuple[bool, bool, bool]:
    return is_final(article), bool(article.content), article.method != "none"


def _is_less(new: Article, old: Article) -> bool:
    text, whole = new.content or "", old.content or ""
    if _richness(new) > _richness(old):
        return False
    shared = share_within(text, whole)
    was_story = old.date or len(whole) > _LONGEST_NOTICE
    if was_story and not new.date and new.title != old.title and shared < _RELATED:
        return True  # A home page or a section, served in the story's place.
    if len(text) >= len(whole):
        return False
    # A corrected story has words of its own, and about its old length. A notice is much shorter.
    return shared == 1 or len(text) < (0.8 if shared > 0.6 else 0.6) * len(whole)


def _runs(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"[\u2e80-\u9fff]|\w+", text)
    return set(zip(words, words[1:], words[2:], strict=False))
