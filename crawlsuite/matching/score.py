"""How likely two entries are to mean one product, whatever their pack sizes, and why not.

Barcodes and makers' codes decide first. Otherwise the score is the chance that the names give,
held down where they contradict each other or where another of our products fits as well.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from crawlsuite.matching import chances
from crawlsuite.matching.chances import Model, Standing
from crawlsuite.matching.entries import Entry, same_size
from crawlsuite.matching.evidence import column
from crawlsuite.matching.index import Index
from crawlsuite.matching.marks import marks, same_barcode, same_brand, same_maker_code
from crawlsuite.matching.meaning import Embed
from crawlsuite.matching.price_level import are_far_apart, price_level
from crawlsuite.matching.traits import describe, disagreements, opposites
from crawlsuite.matching.vocabulary import EDITIONS

PROBABLY_SAME = 0.8
HIGHEST_SCORE = 0.9999  # 1.0 is the mark of a match made by hand.
SAME_CODE = 0.99
DOUBTED = 0.5  # What is left of a chance when something plainly speaks against it.
SHORT_NAME = 8  # Words. A longer name is padded with sales talk, so one word of it proves little.
ONE_LANGUAGE = 0.18  # Two catalogues in one language have a lower share of foreign words.
ITEMS_AT_ONCE = 2000
WORDS_SHOWN = 3


class Scored(NamedTuple):
    """A benchmark and a product, by their positions. `reason` says why a score is low."""

    benchmark: int
    product: int
    score: float
    same_size: bool | None
    reason: str | None


class _Opinion(NamedTuple):
    chance: float
    doubt: str | None = None


_STRANGERS = _Opinion(0)


def find_matches(
    ours: Index, theirs: Index, wanted: list[int], floor: float, embed: Embed | None = None
) -> Iterator[Scored]:
    """The pairs of the wanted benchmarks that score `floor` or more."""
    if not len(theirs) or not wanted:
        return
    asked: dict[int, list[int]] = {}
    for benchmark in wanted:
        asked.setdefault(ours.item_of[benchmark], []).append(benchmark)
    model, items = chances.trained_model(), sorted(asked)
    sampled = chances.samples(ours, theirs, embed)
    shares = chances.overlap(sampled, model.alone)
    level = price_level(ours, theirs, sampled, model.alone)
    for first in range(0, len(items), ITEMS_AT_ONCE):
        batch = items[first : first + ITEMS_AT_ONCE]
        pairs = chances.candidates(ours, np.array(batch), theirs, embed)
        pairs = chances.hopeful(pairs, model.alone)
        claims = chances.claims_on(ours, theirs, pairs.others, embed)
        standing = chances.beside_rivals(ours, theirs, pairs, claims, model.alone, shares)
        benchmarks = [benchmark for item in batch for benchmark in asked[item]]
        yield from judge(ours, theirs, benchmarks, standing, model, level, floor)


def near(ours: Index, theirs: Index, products: list[int], embed: Embed | None = None) -> set[int]:
    """The positions of the benchmarks for which these products are candidates with any hope."""
    if not len(ours) or not products:
        return set()
    others = np.array([theirs.item_of[product] for product in products])
    claims = chances.claims_on(ours, theirs, others, embed, chances.BY_SPELLING)
    items = chances.hopeful(claims, chances.trained_model().alone).items
    named = {member for item in items for member in ours.members[item]}
    return named.union(*(_marked_like(theirs.entries[product], ours) for product in products))


def judge(
    ours: Index,
    theirs: Index,
    benchmarks: list[int],
    standing: Standing,
    model: Model,
    level: float,
    floor: float,
) -> Iterator[Scored]:
    """From the items' evidence to the scores of their entries."""
    by_name: dict[int, dict[int, _Opinion]] = {}
    for pack, other, opinion in _by_names(ours, theirs, standing, model, level, floor):
        by_name.setdefault(pack, {}).update(dict.fromkeys(theirs.pack_members[other], opinion))
    for benchmark in benchmarks:
        entry, named = ours.entries[benchmark], by_name.get(ours.pack_of[benchmark], {})
        for product in sorted(named.keys() | _marked_like(entry, theirs)):
            opinion = named.get(product, _STRANGERS)
            chance, doubt = _by_entries(ours, benchmark, theirs, product, opinion)
            score = round(min(chance, HIGHEST_SCORE), 4)
            if score < floor:
                continue
            if score < PROBABLY_SAME and not doubt:
                doubt = _other_words(ours, benchmark, theirs, product)
            other_entry = theirs.entries[product]
            agree = same_barcode(entry, other_entry) or same_size(entry.size, other_entry.size)
            yield Scored(benchmark, product, score, agree, doubt)


def _by_names(
    ours: Index, theirs: Index, standing: Standing, model: Model, level: float, floor: float
) -> Iterator[tuple[int, int, _Opinion]]:
    """Our pack, theirs, and what their names say."""
    (items, others, evidence), our_packs, their_packs, _, equals, is_outdone = standing
    found = chances.chances_of(model.among_rivals, evidence)
    measure = partial(column, evidence)
    is_uncoded = measure("most code_found") == 0
    is_terse = is_uncoded & (measure("most words") <= SHORT_NAME)
    # Where nothing else differs, neither a shared code nor a long name excuses a difference.
    is_sole = measure("most weight_unmeant") < 1.1 * measure("most rarest_unmeant")
    is_plain = is_uncoded & (measure("most words") <= 2 * SHORT_NAME)
    adds_edition = (is_plain | is_sole) & (measure("most edition_missing") > 0)
    # One name lacks the very word that tells the other from its sibling, and has its own instead.
    swaps_word = (
        is_terse
        & (measure("most sibling_word_missing") > 0.7)
        & (measure("least rarest_unmeant") > 0.35)
    )
    # In one language, another word in the same place is no translation: shampoo, conditioner.
    swaps_word |= (
        is_terse
        & (evidence[:, chances.FOREIGN_WORDS] < ONE_LANGUAGE)
        & (measure("least replaced") > 0.45)
        & (measure("most replaced_unmeant") > 0.5)
    )
    is_accessory = (measure("most thing_missing") > 0.4) & (measure("least found_after_for") == 0)
    numbers_differ = (is_terse | is_sole) & (measure("least numbers_missing") > 0)
    adds_flavour = is_terse & (measure("most flavour_missing") > 0.6)
    words_differ = measure("most weight_unmeant") > 0
    # Equals pull each other down, so together they are worth what one is alone.
    found = np.where(equals > 0, np.maximum(found, DOUBTED * evidence[:, 0]), found)
    for n in np.flatnonzero(found >= floor):
        item, other, chance = int(items[n]), int(others[n]), float(found[n])
        packs = ours.pack_example(our_packs[n]), theirs.pack_example(their_packs[n])
        if conflict := _conflict(ours, item, theirs, other, models=is_terse[n]):
            opinion = _Opinion(DOUBTED * chance, conflict)
        elif is_accessory[n]:
            opinion = _Opinion(DOUBTED * chance, "one is made for the other")
        elif numbers_differ[n] or adds_flavour[n] or adds_edition[n] or swaps_word[n]:
            opinion = _Opinion(DOUBTED * chance)
        elif words_differ[n] and are_far_apart(*packs, level):
            opinion = _Opinion(DOUBTED * chance, "the names differ, and the prices are far apart")
        elif equals[n]:
            opinion = _among_equals(chance, equals[n] + 1)
        elif is_outdone[n]:
            opinion = _Opinion(min(chance, DOUBTED), "another of our products fits better")
        else:
            opinion = _Opinion(chance)
        yield int(our_packs[n]), int(their_packs[n]), opinion


def _by_entries(
    ours: Index, benchmark: int, theirs: Index, product: int, named: _Opinion
) -> _Opinion:
    """What barcodes, codes, brands and sizes make of the names' opinion."""
    entry, other = ours.entries[benchmark], theirs.entries[product]
    if same_barcode(entry, other):
        return _Opinion(HIGHEST_SCORE)
    if same_brand(entry, other) is False:
        return _Opinion(DOUBTED * named.chance, f"brand differs: {entry.brand}, {other.brand}")
    if same_size(entry.size, other.size) is False:  # Another pack has other codes.
        return named
    if same_barcode(entry, other) is False:
        return _Opinion(DOUBTED * named.chance, "barcodes differ")
    if other.gtin in ours.by_mark:
        return _Opinion(DOUBTED * named.chance, "another of our products has this barcode")
    if same_maker_code(entry, other) is False:
        return _Opinion(DOUBTED * named.chance, f"maker's code differs: {entry.mpn}, {other.mpn}")
    # A maker may give one code to all sizes and colours of a model.
    coded = [n for n in _marked_like(other, ours) if _has_its_code(ours, n, theirs, product)]
    if coded == [benchmark]:
        return _Opinion(max(named.chance, SAME_CODE))
    if benchmark in coded and named.chance < PROBABLY_SAME:
        return _among_equals(SAME_CODE, len(coded))
    if coded and benchmark not in coded:
        return _Opinion(DOUBTED * named.chance, "another of our products has this maker's code")
    fits = [
        same_size(ours.entries[n].size, other.size) for n in ours.members[ours.item_of[benchmark]]
    ]
    equals = fits.count(same_size(entry.size, other.size))
    if equals > 1 and not named.doubt:
        return _among_equals(named.chance, equals)
    return named


def _has_its_code(ours: Index, benchmark: int, theirs: Index, product: int) -> bool:
    entry, other = ours.entries[benchmark], theirs.entries[product]
    return bool(
        same_maker_code(entry, other)
        and same_brand(entry, other)
        and same_size(entry.size, other.size) is not False
        and not _conflict(ours, ours.item_of[benchmark], theirs, theirs.item_of[product])
    )


def _marked_like(entry: Entry, side: Index) -> set[int]:
    return {position for mark in marks(entry) for position in side.by_mark.get(mark, ())}


def _conflict(
    ours: Index, item: int, theirs: Index, other: int, *, models: bool = False
) -> str | None:
    traits = ours.traits(item), theirs.traits(other)
    for trait in disagreements(*traits):
        if models or not trait.startswith("model"):
            return describe(trait, *traits)
    if words := opposites(ours.terms[item], theirs.terms[other]):
        return f"opposites: {', '.join(words)}"
    return None


def _among_equals(chance: float, count: int) -> _Opinion:
    """High enough for review however many they are, since one of them is likely the product."""
    return _Opinion(min(chance, DOUBTED), f"{count} of our variants fit equally")


def _written(side: Index, position: int) -> dict[str, str]:
    return {term.key: term.code or term.written for term in side.terms[side.item_of[position]]}


def _other_words(ours: Index, benchmark: int, theirs: Index, product: int) -> str:
    mine, yours = _written(ours, benchmark), _written(theirs, product)
    only_ours, only_theirs = (
        " ".join(
            sorted(
                dict.fromkeys(one[key] for key in one if key not in other),
                key=lambda word: word not in EDITIONS,
            )[:WORDS_SHOWN]
        )
        for one, other in ((mine, yours), (yours, mine))
    )
    if only_ours and only_theirs:
        return f"words differ: {only_ours}, {only_theirs}"
    if only_ours or only_theirs:
        return f"only {'ours' if only_ours else 'theirs'} says: {only_ours or only_theirs}"
    return "the names say too little"
