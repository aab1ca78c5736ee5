"""Chooses each product's category from its store's trail, its words, its shelf and meaning."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from crawlsuite.matching.entries import Entry
from crawlsuite.matching.sounds import fold
from crawlsuite.matching.synonyms import Embed, Matrix, find_synonyms
from crawlsuite.matching.text import LONGEST_NAME, plain_name

Evidence = dict[str, float]  # How surely each stem says what the product is, from 0 to 1.

NAME, TRAIL, DESCRIPTION = 0.8, 1.0, 0.2
LEVEL_UP = 0.95  # The end of a trail says most.
LISTED = 0.7  # "Чай и кофе" in a trail does not say which, so the name counts for more.
LATER_WORD = 0.97  # A name tends to say first what the thing is.
OPENING = 200  # The characters of a description that say what the thing is.
CLOSE = 0.5  # The share of a category's own name that must be found.
TIE = 0.97
MAJORITY = 0.8

_LEVELS = re.compile(r"[/>»→|\\]")
_ALTERNATIVES = re.compile(r"[,;&]|\s(?:и|или|and|or)\s", re.IGNORECASE)
_CLAUSES = re.compile(r"[,.;(]\s|[()]")
_ASIDES = (
    dict.fromkeys(("для", "к", "под", "от", "о", "for"), "for ")
    | dict.fromkeys(("с", "со", "with"), "with ")
    | dict.fromkeys(("без", "without"), "without ")
)
_LINKS = {"и", "в", "во", "на", "из", "по", "and", "in", "of", "the"}
_ADJECTIVE = re.compile(r"\w{3,}(?:[ыио]й|[ая]я|[оеыи]е)|black|white|green|red|yellow")
_SUFFIX = re.compile(r"(?<=...)(?:[ое]в(?:[ыо]й|ая|[оы]е)|[ая]х)$")


class _Category(NamedTuple):
    position: int
    own: dict[str, float]  # The stems of its last level, with their weights.
    path: dict[str, float]  # Those of every level.
    adjectives: set[str]


def choose_categories(
    names: Sequence[str],
    products: Sequence[Entry],
    name_vectors: Matrix | None = None,
    product_vectors: Matrix | None = None,
    embed: Embed | None = None,
) -> list[int | None]:
    """For each of one store's products, a position in `names`, or None when none is close.

    A product that its own words do not place follows the others with its trail, else the meaning
    of that trail. Having no trail, it follows those whose names start as its name does.
    """
    tree = _Tree(names)
    likeness = _Likeness(name_vectors, product_vectors)
    choices = [likeness.best(n, tree.closest(product)) for n, product in enumerate(products)]
    shelves: dict[str | None, list[int]] = defaultdict(list)
    for n, product in enumerate(products):
        shelves[product.category].append(n)
    unshelved = shelves.pop(None, [])
    for shelf in shelves.values():
        if (winner := _agreed([choices[n] for n in shelf])) is not None:
            for n in shelf:
                choices[n] = winner if choices[n] is None else choices[n]
    if embed:
        unplaced = [
            t for t, shelf in shelves.items() if t and any(choices[n] is None for n in shelf)
        ]
        for trail, meant in _by_meaning(unplaced, names, embed).items():
            for n in shelves[trail]:
                choices[n] = meant if choices[n] is None else choices[n]
    if orphans := [n for n in unshelved if choices[n] is None]:
        heads = [tree.head(product.name) for product in products]
        namesakes = defaultdict(list)
        for n, head in enumerate(heads):
            if head and (products[n].category or choices[n] is not None):
                namesakes[head].append(choices[n])
        winners = {head: _agreed(votes) for head, votes in namesakes.items()}
        for n in orphans:
            choices[n] = winners.get(heads[n])
    return choices


class _Tree:
    """The categories, indexed by the stems without which they cannot be close."""

    def __init__(self, names: Sequence[str]) -> None:
        paths = [_read_path(name) for name in names]
        counts = Counter(stem for above, owns in paths for stem in above.union(*owns))
        # A stem that many categories share, such as "чай", says little.
        self._weights = {stem: 1 / math.sqrt(count) for stem, count in counts.items()}
        self._by_stem: dict[str, list[_Category]] = defaultdict(list)
        self._known: dict[frozenset[tuple[str, float]], list[int]] = {}
        for position, (above, owns) in enumerate(paths):
            words = plain_name(names[position]).split()
            adjectives = {_stem(word) for word in words if _ADJECTIVE.fullmatch(word)}
            for own in owns:
                path = self._weigh(own | above)
                self._add(_Category(position, self._weigh(own), path, adjectives))

    def closest(self, product: Entry) -> list[int]:
        """The best category, and any that tie with it."""
        found = {stem: sure for stem, sure in _evidence(product).items() if stem in self._weights}
        key = frozenset(found.items())
        if key not in self._known:
            scored = sorted(self._score(found), key=lambda s: (-s[0], s[1]))
            self._known[key] = [choice for score, choice in scored if score >= TIE * scored[0][0]]
        return self._known[key]

    def head(self, name: str) -> str:
        """The first word, where it may say what a thing is and no category has it."""
        word = plain_name(name).partition(" ")[0]
        is_noun = word.isalpha() and len(word) > 3 and not _ADJECTIVE.fullmatch(word)
        return _stem(word) if is_noun and _stem(word) not in self._weights else ""

    def _weigh(self, stems: set[str]) -> dict[str, float]:
        return {stem: self._weights[stem] for stem in sorted(stems)}

    def _add(self, category: _Category) -> None:
        total = left = sum(category.own.values())
        for stem, weight in sorted(category.own.items(), key=lambda item: -item[1]):
            if left >= CLOSE * total:
                self._by_stem[stem].append(category)
            left -= weight

    def _score(self, found: Evidence) -> Iterator[tuple[float, int]]:
        candidates = {id(c): c for stem in found for c in self._by_stem.get(stem, ())}
        for category in candidates.values():
            if _share(category.own, found) >= CLOSE and not _is_stray(category, found):
                # A longer path that is all found beats its parent: the most specific wins.
                said = sum(w * found.get(stem, 0) for stem, w in category.path.items())
                rarest = max(category.own.values())
                yield _share(category.path, found) ** 2 * (rarest + said), category.position


class _Likeness:
    """Breaks ties. Vectors are centred, which takes out what a model gives to every text."""

    def __init__(self, names: Matrix | None, products: Matrix | None) -> None:
        self._names = None if names is None else names - names.mean(axis=0)
        self._products = products
        self._centre = 0 if products is None else products.mean(axis=0)

    def best(self, product: int, tied: list[int]) -> int | None:
        if len(tied) < 2 or self._names is None or self._products is None:
            return tied[0] if tied else None
        names = self._names[tied]
        lengths = np.linalg.norm(names, axis=1) + 1e-9
        return tied[int(np.argmax(names @ (self._products[product] - self._centre) / lengths))]


def _by_meaning(trails: list[str], names: Sequence[str], embed: Embed) -> dict[str, int]:
    """Only a trail's end is read. To a model, a product named "Fridge magnet" is a fridge."""
    ends = {trail: _last_level(trail) for trail in trails}
    listed = [_ALTERNATIVES.split(_last_level(name)) for name in names]
    categories = [[part.strip() for part in parts if part.strip()] for parts in listed]
    found = find_synonyms(sorted(set(ends.values())), categories, embed)
    return {trail: found[end] for trail, end in ends.items() if end in found}


def _last_level(path: str) -> str:
    levels = [level.strip() for level in _LEVELS.split(path) if level.strip()] or [path]
    return levels[-1][:LONGEST_NAME]


def _agreed(choices: list[int | None]) -> int | None:
    """The category of most of these products, if few have another."""
    votes = Counter(choice for choice in choices if choice is not None)
    for winner, count in votes.most_common(1):
        if count > len(choices) / 2 and count >= MAJORITY * votes.total():
            return winner
    return None


def _is_stray(category: _Category, found: Evidence) -> bool:
    """Whether an adjective in a name is all there is: "пиала зелёная" is no green tea."""
    seen = found.keys() & category.path.keys()
    is_partial = len(seen) < len(category.path)
    return is_partial and all(s in category.adjectives and found[s] <= NAME for s in seen)


def _share(weights: dict[str, float], found: Evidence) -> float:
    return sum(w * found.get(stem, 0) for stem, w in weights.items()) / sum(weights.values())


def _read_path(name: str) -> tuple[set[str], list[set[str]]]:
    """The stems above a category's last level, and those of each thing that the level lists."""
    *above, last = [level for level in _LEVELS.split(name) if level.strip()] or [name]
    owns = [set(_stems(part)) for part in _ALTERNATIVES.split(last)]
    return set(_stems(" ".join(above))), [own for own in owns if own]


def _evidence(product: Entry) -> Evidence:
    found = dict.fromkeys(_stems((product.description or "")[:OPENING]), DESCRIPTION)
    for weight, stems in (TRAIL, _trail(product.category or "")), (NAME, _stems(product.name)):
        for stem, sure in stems.items():
            found[stem] = max(found.get(stem, 0), weight * sure)
    return found


@lru_cache(4096)
def _trail(trail: str) -> Evidence:
    found: Evidence = {}
    for height, level in enumerate(reversed(_LEVELS.split(trail))):
        parts = _ALTERNATIVES.split(level)
        weight = LEVEL_UP**height * (1 if len(parts) == 1 else LISTED)
        for part in parts:
            for stem, sure in _stems(part).items():
                found[stem] = max(found.get(stem, 0), sure * weight)
    return found


def _stems(text: str) -> Evidence:
    """What follows "для" or "с" is marked: "нож для пуэра" is no пуэр, but is "для пуэра"."""
    found: Evidence = {}
    for clause in _CLAUSES.split(text[:LONGEST_NAME]):
        mark = ""
        for word in plain_name(clause).split():
            if word in _ASIDES:
                mark = _ASIDES[word]
            elif word.isalnum() and word not in _LINKS:
                found.setdefault(mark + _stem(word), LATER_WORD if found else 1)
    return found


@lru_cache(100_000)
def _stem(word: str) -> str:
    """Shorter than a name's stems, so that "зерновой" is "в зёрнах"."""
    return fold(_SUFFIX.sub("", word))
