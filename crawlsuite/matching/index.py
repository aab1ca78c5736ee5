"""One side of a match, a hub's benchmarks or a store's products, ready to search and compare."""

import re
from collections import Counter

import numpy as np
from numpy.typing import NDArray

from crawlsuite.matching import text, vocabulary
from crawlsuite.matching.bags import Bags, hashes, lengths
from crawlsuite.matching.entries import Entry
from crawlsuite.matching.neighbours import SpellingSearch, VectorSearch
from crawlsuite.matching.sounds import skeleton

GRAM = 4
DESCRIPTION_START = 120  # Characters.

_NUMBERED = re.compile(r"([^\W\d_]*)[\W_]*(\d{1,7})(?:[\W_]+\w{1,5})?")


class Index:
    """Entries with one name but for the pack size form one item. Arrays have a row an item."""

    def __init__(self, entries: list[Entry], vectors: NDArray[np.float32] | None) -> None:
        self.entries = entries
        names = [text.without_size(entry.name) for entry in entries]
        words = [text.name_words(name) for name in names]
        items: dict[tuple[str, ...], list[int]] = {}
        for position, row in enumerate(words):
            items.setdefault(tuple(sorted(row)), []).append(position)
        self.members = list(items.values())
        self.item_of = {member: n for n, members in enumerate(self.members) for member in members}
        firsts = [members[0] for members in self.members]
        self.examples = [entries[first] for first in firsts]
        names, words = [names[first] for first in firsts], [words[first] for first in firsts]

        self._read_words(words)
        self._read_codes(names)
        self.context = Bags.of_words([_context(entry) for entry in self.examples])
        self.categories = Bags.of_words(
            [text.words(text.normalise(entry.category or "")) for entry in self.examples]
        )
        self.by_spelling = SpellingSearch(
            [Bags.of_grams([f" {''.join(row)} " for row in words], 3), self.words, self.all_codes]
        )
        self.by_vector = VectorSearch(vectors, firsts) if vectors is not None and firsts else None

    def __len__(self) -> int:
        return len(self.members)

    def _read_words(self, rows: list[list[str]]) -> None:
        numbers: dict[str, int] = {}
        flat = np.array([numbers.setdefault(w, len(numbers)) for row in rows for w in row], int)
        known = list(numbers)
        self.words = Bags(hashes(known)[flat], lengths(rows))
        self.skeletons = Bags(hashes(map(skeleton, known))[flat], self.words.sizes)
        self.word_lengths = lengths(known)[flat]
        self.is_number = np.array([word[0].isdigit() for word in known], bool)[flat]
        self.is_kind = np.array([word in vocabulary.KINDS for word in known], bool)[flat]
        self.is_aside = np.array([word in vocabulary.ASIDES for word in known], bool)[flat]
        self.is_flavour = np.array([word in vocabulary.FLAVOURS for word in known], bool)[flat]
        self.choices = np.zeros(len(rows), int)
        bits = np.array([vocabulary.CHOICE_BITS.get(word, 0) for word in known], int)[flat]
        np.bitwise_or.at(self.choices, self.words.owners(), bits)
        # Without spaces, "те гуань инь" and "тегуаньинь" are the same letters.
        self.letters = Bags.of_grams(["".join(row) for row in rows], GRAM)

    def _read_codes(self, names: list[str]) -> None:
        skus = [text.normalise(entry.sku or "") for entry in self.entries]
        is_code = _are_codes(skus)
        named = [text.codes(name) for name in names]
        self.codes, self.code_text = [], []
        for name, codes, members in zip(names, named, self.members, strict=True):
            own = [text.compact(skus[member]) for member in members if is_code[member]]
            self.codes.append(codes + own)
            start = (self.entries[members[0]].description or "")[:DESCRIPTION_START]
            self.code_text.append(" ".join([text.compact(f"{name} {start.lower()}"), *own]))
        self.all_codes = Bags.of_words(self.codes)
        self.named_codes = Bags.of_words(named)
        self.code_grams = Bags.of_grams([max(codes, key=len, default="") for codes in named], 3)
        self.name_grams = Bags.of_grams([text.compact(name) for name in names], 3)


def _context(entry: Entry) -> list[str]:
    return text.words(text.normalise((entry.description or "")[:DESCRIPTION_START]))


def _are_codes(skus: list[str]) -> list[bool]:
    """A maker's code or a barcode means something in another shop. A running number does not."""
    numbered = [_NUMBERED.fullmatch(sku) for sku in skus]
    series = Counter(match[1] for match in numbered if match)
    common = max(2, sum(map(bool, skus)) / 5)
    return [
        not (match and (not match[1] or match[2][0] == "0" or series[match[1]] > common))
        and len(sku) >= 5
        and bool(text.codes(sku.replace(" ", "")))
        for sku, match in zip(skus, numbered, strict=True)
    ]
