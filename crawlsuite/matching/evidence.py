"""What speaks for and against two items being one product, as numbers for the model."""

import math

import numpy as np

from crawlsuite.matching.bags import Array, joined, largest
from crawlsuite.matching.counterparts import Words, find_counterparts
from crawlsuite.matching.entries import Entry
from crawlsuite.matching.index import Index
from crawlsuite.matching.meaning import Embed
from crawlsuite.matching.traits import Traits, disagreements

ASIDE_WEIGHT = 0.25
SAME_MEANING = 0.7  # The likeness from which a word counts as translated.
FADING = 0.75  # A name begins with what matters. Each word counts this much of the one before.
FAIR_PRICE_RATIO = 2.2  # Up to here a price says nothing.
OTHER_CURRENCY_RATIO = 20

# Each measure is taken from both sides. 1: more of it can only speak for a match; -1: against.
_ONE_SIDED = {
    "share_found": 1,
    "share_exact": 1,
    "share_explained": 1,
    "weight_missing": -1,
    "rarest_missing": -1,
    "rarest_unexplained": -1,
    "missing_but_stocked": -1,
    "weight_found": 1,
    "rarest_found": 1,
    "first_found": 1,
    "numbers_missing": -1,
    "numbers_found": 1,
    "kinds_missing": -1,
    "flavour_missing": -1,
    "code_found": 1,
    "code_shared": 1,
    "codes_missing": -1,
    "code_likeness": 0,
    "words": 0,
    "share_meant": 1,
    "weight_unmeant": -1,
    "rarest_unmeant": -1,
    "stocked_unmeant": -1,
    "share_foreign": 0,
    "share_of_stocked": 1,
    "least_meant": 1,
    "sibling_word_missing": -1,
    "telling_word_missing": -1,
    "brand_missing": -1,
    "edition_missing": -1,
    "found_after_for": 0,
    "thing_missing": -1,
    "rarest_number_missing": -1,
    "rarest_unusual": -1,
    "weight_unusual": -1,
    "missing_but_in_family": -1,
    "early_missing": -1,
    "share_early": 1,
    "replaced": -1,
    "replaced_unmeant": -1,
}
_OF_THE_PAIR = {
    "spelling": 1,
    "meaning": 1,
    "has_vectors": 0,
    "price_gap": -1,
    "traits_differ": -1,
    "models_differ": -1,
    "traits_agree": 1,
    "traits_unstated": -1,
    "one_is_for_the_other": -1,
}
TRENDS = [*_OF_THE_PAIR.values(), *_ONE_SIDED.values(), *_ONE_SIDED.values()]
_COLUMNS = [*_OF_THE_PAIR, *(f"{end} {name}" for end in ("least", "most") for name in _ONE_SIDED)]


def pair_evidence(
    ours: Index, items: Array, theirs: Index, others: Array, embed: Embed | None
) -> Array:
    """A row for each pair. It is the same whichever side is the hub."""
    mine, yours = find_counterparts(ours, items, theirs, others, embed)
    forth = _one_sided(ours, items, theirs, others, mine)
    back = _one_sided(theirs, others, ours, items, yours)
    pairs = list(zip(items.tolist(), others.tolist(), strict=True))
    meaning = np.zeros(len(items))
    if ours.by_vector and theirs.by_vector:
        meaning = ours.by_vector.likeness(items, theirs.by_vector, others)
    after_for = list(_ONE_SIDED).index("found_after_for")
    columns = (
        ours.by_spelling.cosines(items, theirs.by_spelling, others),
        meaning,
        meaning != 0,
        [_price_gap(ours.examples[item], theirs.examples[other]) for item, other in pairs],
        np.reshape([_compare(ours.traits(a), theirs.traits(b)) for a, b in pairs], (-1, 4)),
        abs(forth - back)[:, after_for],
        np.minimum(forth, back),
        np.maximum(forth, back),
    )
    return np.column_stack(columns).astype(np.float32)


def column(evidence: Array, name: str) -> Array:
    """One measure. A one-sided measure is named by its "least" or its "most"."""
    return evidence[:, _COLUMNS.index(name) - len(_COLUMNS)]


def _compare(ours: Traits, theirs: Traits) -> tuple[int, int, int, int]:
    differing = disagreements(ours, theirs)
    models = sum(trait.startswith("model") for trait in differing)
    agreeing = sum(ours[trait].keys() == theirs[trait].keys() for trait in ours.keys() & theirs)
    unstated = sum(not trait.startswith("model") for trait in ours.keys() ^ theirs)
    return len(differing) - models, models, agreeing, unstated


def _one_sided(ours: Index, items: Array, theirs: Index, others: Array, ours_found: Words) -> Array:
    """How much of each of our items is in the other item of its pair."""
    size = len(items)
    pair, at, exact, found, is_replaced, alike = ours_found
    words, other, is_number = ours.words.values[at], others[pair], ours.is_number[at]

    def total(values: Array) -> Array:
        return np.bincount(pair, values, size)

    in_category = theirs.categories.holds(other, words)
    explained = np.maximum(found, in_category | theirs.context.holds(other, words))
    stocked = theirs.words.rows_with(words)
    uses = ours.words.rows_with(words) + stocked
    rarity = _rarity(uses, len(ours) + len(theirs))
    is_aside = ours.is_aside[at] | (
        (in_category | ours.categories.holds(items[pair], words)) & ~exact & (rarity < 0.5)
    )
    weight = rarity * np.where(is_aside, ASIDE_WEIGHT, 1)
    whole, missing = total(weight) + 1e-9, weight * (1 - found)
    unmeant = 1 - np.maximum(found, np.minimum(alike / SAME_MEANING, 1))
    telling = ours.telling_words.rows_with(words) + theirs.telling_words.rows_with(words)
    leading = ours.first_words.rows_with(words) + theirs.first_words.rows_with(words)
    place = at - ours.words.starts[items][pair]
    own_words = ours.own_words[items][pair]
    after_for = total(weight * found * (place >= own_words)) / (total(weight * found) + 1e-9)
    unusual, early = weight * unmeant * (1 - ours.habit[at]), weight * FADING**place
    in_family = theirs.family_words.rows_with(joined(theirs.family[other], words)) > 0
    # "Tough case for Phone" is no accessory of "Phone tough": they share more than a brand.
    names_thing = total(exact & ours.has_meaning[at] & (place > 0) & (place < own_words)) > 0
    measures = {
        "share_found": total(weight * found) / whole,
        "share_exact": total(weight * exact) / whole,
        "share_explained": total(weight * explained) / whole,
        "weight_missing": total(missing),
        "rarest_missing": largest(pair, missing, size),
        "rarest_unexplained": largest(pair, weight * (1 - explained), size),
        "missing_but_stocked": largest(pair, missing * (stocked > 0), size),
        "weight_found": total(weight * found),
        "rarest_found": largest(pair, weight * found, size),
        "first_found": total(explained * (place == 0)),
        "numbers_missing": total(is_number & ~exact),
        "numbers_found": total(weight * (is_number & exact)),
        "kinds_missing": total(ours.is_kind[at] * (1 - found)),
        "flavour_missing": largest(pair, ours.is_flavour[at] * (1 - found), size),
        "words": ours.words.sizes[items],
        "share_meant": 1 - total(weight * unmeant) / whole,
        "weight_unmeant": total(weight * unmeant),
        "rarest_unmeant": largest(pair, weight * unmeant, size),
        "stocked_unmeant": total(weight * unmeant * (stocked > 0)),
        "share_foreign": total(missing * (stocked == 0)) / whole,
        "share_of_stocked": total(weight * found)
        / (total(weight * (found + (1 - found) * (stocked > 0))) + 1e-9),
        "least_meant": 1 - largest(pair, unmeant * ~ours.is_aside[at], size),
        "sibling_word_missing": largest(pair, unmeant * ours.tells_apart[at], size),
        "telling_word_missing": largest(pair, unmeant * telling / (uses + 1), size),
        "brand_missing": largest(pair, (1 - explained) * leading / (uses + 1), size),
        "edition_missing": total(ours.is_edition[at] & ~exact),
        "found_after_for": after_for,
        "thing_missing": after_for * total(unmeant * (place == own_words - 1)) * ~names_thing,
        "rarest_number_missing": largest(pair, missing * is_number, size),
        "rarest_unusual": largest(pair, unusual, size),
        "weight_unusual": total(unusual),
        "missing_but_in_family": total(missing * in_family),
        "early_missing": total(early * unmeant),
        "share_early": 1 - total(early * unmeant) / (total(early) + 1e-9),
        "replaced": largest(pair, weight * is_replaced, size),
        "replaced_unmeant": largest(pair, weight * is_replaced * unmeant, size),
        **_code_measures(ours, items, theirs, others),
    }
    return np.column_stack([measures[name] for name in _ONE_SIDED])


def _code_measures(ours: Index, items: Array, theirs: Index, others: Array) -> dict[str, Array]:
    """An SKU can only speak for a match: most differ simply because the shops do."""
    size = len(items)
    pair, at = ours.all_codes.spread(items)
    codes = ours.all_codes.values[at]
    uses = ours.all_codes.rows_with(codes) + theirs.all_codes.rows_with(codes)
    rarity = _rarity(uses, len(ours) + len(theirs))
    length_found = np.array(
        [
            len(code) * (code in theirs.code_text[other])
            for item, other in zip(items.tolist(), others.tolist(), strict=True)
            for code in ours.codes[item]
        ]
    )
    is_missing = (length_found == 0) & ours.named_codes.holds(items[pair], codes)
    gram_pair, gram_at = ours.code_grams.spread(items)
    alike = theirs.name_grams.holds(others[gram_pair], ours.code_grams.values[gram_at])
    grams = ours.code_grams.sizes[items]
    return {
        "code_found": largest(pair, rarity * np.minimum(length_found, 8), size),
        "code_shared": largest(pair, rarity * theirs.all_codes.holds(others[pair], codes), size),
        "codes_missing": largest(pair, rarity * is_missing, size),
        "code_likeness": np.where(
            grams, np.bincount(gram_pair, alike, size) / np.maximum(grams - 2, 1), -1
        ),
    }


def _rarity(uses: Array, items: int) -> Array:
    """1 for what only one pair has. A few items cannot show that a word is common."""
    items += 200
    return np.asarray(np.log(items / np.maximum(uses, 2)) / math.log(items / 2))


def _price_gap(first: Entry, second: Entry) -> float:
    if not first.price or not second.price:
        return 0
    ratio = abs(first.price / second.price)
    if first.size and second.size and first.size.base_units == second.size.base_units:
        ratio *= second.size.base_amount / first.size.base_amount
    elif first.size or second.size:
        return 0
    ratio = max(ratio, 1 / ratio)
    return math.log(ratio) if FAIR_PRICE_RATIO < ratio < OTHER_CURRENCY_RATIO else 0
