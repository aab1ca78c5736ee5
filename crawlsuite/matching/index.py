"""One side of a match, a hub's benchmarks or a store's products, ready to search and compare."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from crawlsuite.extract.quantities import Quantity
from crawlsuite.matching import text, vocabulary
from crawlsuite.matching.bags import Array, Bags, hashes, joined, lengths
from crawlsuite.matching.entries import Entry
from crawlsuite.matching.marks import maker_code, marks, names_brand, without_lucky_barcodes
from crawlsuite.matching.neighbours import SpellingSearch, VectorSearch
from crawlsuite.matching.sounds import skeleton
from crawlsuite.matching.traits import Traits, read_traits

SAMPLE = 100  # Items that stand for all. They are chosen by name, so a small change keeps them.
GRAM = 4
ROOT = 4  # Letters that the forms of one word share.
DESCRIPTION_START = 120  # Characters.

_NUMBERED = re.compile(r"([^\W\d_]*)[\W_]*(\d{1,7})(?:[\W_]+\w{1,5})?")


class Index:
    """Entries with one name but for the pack size form one item. Arrays have a row an item."""

    def __init__(self, entries: list[Entry], vectors: NDArray[np.float32] | None) -> None:
        self.entries = entries = without_lucky_barcodes(entries)
        names = [_branded(entry) for entry in entries]
        terms = [text.terms(name) for name in names]
        words = [[term.key for term in row] for row in terms]
        items: dict[tuple[str, ...], list[int]] = {}
        for position, row in enumerate(words):
            items.setdefault(tuple(sorted(row)), []).append(position)
        self.members = list(items.values())
        self.item_of = {member: n for n, members in enumerate(self.members) for member in members}
        firsts = [members[0] for members in self.members]
        self.examples = [entries[first] for first in firsts]
        self.names, self.terms = [names[n] for n in firsts], [terms[n] for n in firsts]
        words = [words[first] for first in firsts]
        self.traits = cache(partial(_traits, self.examples, self.names, self.terms))
        self._read_packs()
        self.by_mark: dict[str, list[int]] = {}
        for position, entry in enumerate(entries):
            for mark in marks(entry):
                self.by_mark.setdefault(mark, []).append(position)

        self.sample = np.sort(np.argsort(hashes(self.names), kind="stable")[:SAMPLE])

        self._read_words(words)
        self._read_siblings()
        self._read_families()
        self._read_codes([text.normalise(name) for name in self.names])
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

    def pack_example(self, pack: int) -> Entry:
        return self.entries[self.pack_members[pack][0]]

    def _read_packs(self) -> None:
        """A pack is an item in one size. An item's packs are numbered one after the other."""
        packs: dict[tuple[int, Quantity | None], list[int]] = {}
        for item, members in enumerate(self.members):
            for member in members:
                packs.setdefault((item, self.entries[member].size), []).append(member)
        self.pack_members, self.pack_sizes = list(packs.values()), [size for _, size in packs]
        self.pack_of = {member: n for n, members in enumerate(packs.values()) for member in members}
        counts = np.bincount([item for item, _ in packs], minlength=len(self))
        self.packs = Bags(np.arange(len(packs)), counts)

    def _read_words(self, rows: list[list[str]]) -> None:
        numbers: dict[text.Term, int] = {}
        flat = [numbers.setdefault(term, len(numbers)) for row in self.terms for term in row]
        known, self.written = [term.key for term in numbers], [term.written for term in numbers]
        self.written_at = np.array(flat, int)

        def each(values: Iterable[object], kind: type = bool) -> Array:
            return np.asarray(np.fromiter(values, kind)[self.written_at])

        self.words = Bags(hashes(known)[self.written_at], lengths(rows))
        self.skeletons = Bags(hashes(map(skeleton, known))[self.written_at], self.words.sizes)
        self.roots = Bags(hashes(word[:ROOT] for word in known)[self.written_at], self.words.sizes)
        self.in_code = hashes(term.code or "" for term in numbers)[self.written_at]
        self.first_words = Bags.of_words([row[:1] for row in rows])
        self.word_lengths = each(map(len, known), int)
        self.is_number = each(word[0].isdigit() for word in known)
        self.has_meaning = each(len(word) > 2 and word.isalpha() for word in self.written)
        self.is_edition = each(word in vocabulary.EDITIONS for word in self.written)
        self.is_kind = each(word in vocabulary.KINDS for word in known)
        self.is_aside = each(word in vocabulary.ASIDES for word in known)
        self.is_flavour = each(word in vocabulary.FLAVOURS for word in known)
        self.own_words = np.array([text.terms_before_for(name) for name in self.names], int)
        # Without spaces, "те гуань инь" and "тегуаньинь" are the same letters.
        self.letters = Bags.of_grams(["".join(row) for row in rows], GRAM)

    def _read_siblings(self) -> None:
        """Siblings are items whose names differ in one word, which so tells products apart."""
        owners, values = self.words.owners(), self.words.values.astype(np.uint64)
        values *= values  # Sums of plain checksums collide.
        names = np.zeros(len(self), np.uint64)
        np.add.at(names, owners, values)
        rest = names[owners] - values
        distinct = np.unique(rest + values * values, return_index=True)[1]
        rests, uses = np.unique(rest[distinct], return_counts=True)
        self.tells_apart = np.isin(rest, np.concatenate([names, rests[uses > 1]]))
        self.tells_apart &= self.words.sizes[owners] > 1
        sizes = np.bincount(owners[self.tells_apart], minlength=len(self))
        self.telling_words = Bags(self.words.values[self.tells_apart], sizes)

    def _read_families(self) -> None:
        """A family's names begin with one word. What most of them say is the shop's habit."""
        owners = self.words.owners()
        self.family = hashes(row[0].key if row else "" for row in self.terms)
        self.family_words = Bags(joined(self.family[owners], self.words.values), self.words.sizes)
        relatives = self.family_words.rows_with(self.family_words.values) - 1
        self.habit = relatives / self.first_words.rows_with(self.family)[owners]

    def _read_codes(self, names: list[str]) -> None:
        skus = [text.normalise(entry.sku or "") for entry in self.entries]
        is_code = _are_codes(skus)
        named = [text.codes(name) for name in names]
        self.codes, self.code_text = [], []
        for name, codes, members in zip(names, named, self.members, strict=True):
            own = [text.compact(skus[member]) for member in members if is_code[member]]
            own += filter(None, (maker_code(self.entries[member]) for member in members))
            self.codes.append(codes + own)
            start = (self.entries[members[0]].description or "")[:DESCRIPTION_START]
            self.code_text.append(" ".join([text.compact(f"{name} {start.lower()}"), *own]))
        self.all_codes = Bags.of_words(self.codes)
        self.named_codes = Bags.of_words(named)
        self.code_grams = Bags.of_grams([max(codes, key=len, default="") for codes in named], 3)
        self.name_grams = Bags.of_grams([text.compact(name) for name in names], 3)


def _branded(entry: Entry) -> str:
    name = text.written_name(entry.name)
    if entry.brand and not names_brand(entry.name, entry.brand):
        return f"{text.written_name(entry.brand)} {name}"
    return name


def _traits(
    entries: list[Entry], names: list[str], terms: list[list[text.Term]], item: int
) -> Traits:
    return read_traits(entries[item].name, names[item], terms[item])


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
