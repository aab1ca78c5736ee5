"""The shipped trees with the English model's vectors."""

from pathlib import Path

import numpy as np
import pytest

from crawlsuite.matching.chances import neighbours
from crawlsuite.matching.embedder import SMALL_MODEL
from crawlsuite.matching.meaning import likeness
from crawlsuite.matching.score import find_matches
from scripts.match_sets import Remembered, index_of, match_set, read_set

FIXTURES = Path(__file__).parents[2] / "fixtures" / "matching"
SHELF = ["Garden hose", "Frying pan", "Wool socks", "Desk lamp", "Tennis racket", "Olive oil"]


@pytest.fixture(scope="module")
def embed():
    return Remembered(SMALL_MODEL)


def scores(ours, theirs, of_names, of_words):
    sides = (index_of([{"name": name} for name in side], of_names) for side in (ours, theirs))
    return {row.product: row.score for row in find_matches(*sides, [0], 0, of_words)}


@pytest.mark.parametrize(("name", "precision", "f1"), [("mixed", 0.97, 0.95), ("tea", 0.95, 0.85)])
def test_quality_on_our_own_sets(embed, name, precision, f1):
    labelled = read_set(FIXTURES / name)
    found = labelled.quality(match_set(labelled, embed))
    assert found[0] >= precision
    assert found[2] >= f1


def test_a_synonym_is_nearer_than_another_choice(embed):
    words = ["sofa", "couch", "ladder"]
    synonym, stranger = likeness(embed, words, np.array([0, 0]), np.array([1, 2]))
    assert synonym > 0.5 > 0.2 > stranger


def test_the_meaning_of_differing_words_decides(embed):
    ours, theirs = ["Norvik Lund sofa"], ["Norvik Lund couch", "Norvik Lund ladder", *SHELF]
    with_words, names_alone = scores(ours, theirs, embed, embed), scores(ours, theirs, embed, None)
    assert with_words[0] > names_alone[0] + 0.05
    assert with_words[0] > with_words.get(1, 0) + 0.3


def test_vectors_propose_what_spelling_cannot(embed):
    ours, theirs = (
        index_of([{"name": "sofa"}], embed),
        [{"name": n} for n in (*SHELF, "comfy living room couch")],
    )
    proposed = neighbours(ours, np.array([0]), index_of(theirs, embed), 1)[1]
    assert len(SHELF) in proposed
    assert len(SHELF) not in neighbours(ours, np.array([0]), index_of(theirs, None), 1)[1]
