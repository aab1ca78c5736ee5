"""Finds the category that a phrase names in other words, or in another language."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Embed = Callable[[Sequence[str]], Matrix | None]  # None if the model cannot be had.

# Each model has its own range of cosines. These show what it makes of unrelated things.
_UNRELATED = """furniture clothing groceries tools toys books jewellery cosmetics medicine
    stationery electronics appliances garden cars sports pets music drinks gifts accessories
    parts services sale catalogue"""
# In standard deviations of the likeness of unrelated things.
SYNONYM = 5.5
MARGIN = 1.0  # Over the next category.


def find_synonyms(
    phrases: Sequence[str], categories: Sequence[Sequence[str]], embed: Embed
) -> dict[str, int]:
    """The position of each phrase's category, where it has one. A category has several names."""
    named = [(position, name) for position, names in enumerate(categories) for name in names]
    if not phrases or not named:
        return {}
    positions = np.array([position for position, _ in named])
    names = [name for _, name in named]
    openings = [name.split()[0] for name in names]
    scores = _z_scores(phrases, names + openings, embed)
    if scores is None:
        return {}
    found = {}
    for phrase, (to_names, to_openings) in zip(
        phrases, scores.reshape(len(phrases), 2, -1), strict=True
    ):
        best = int(to_names.argmax())
        next_best = to_names[positions != positions[best]].max(initial=0)
        # "Kaffeebohnen" is near "Coffee machines", but nearer to plain "Coffee".
        is_only_related = openings[best] != names[best] and to_openings[best] > to_names[best]
        if to_names[best] >= max(SYNONYM, next_best + MARGIN) and not is_only_related:
            found[phrase] = int(positions[best])
    return found


def _z_scores(rows: Sequence[str], columns: Sequence[str], embed: Embed) -> Matrix | None:
    unrelated = _UNRELATED.split()
    vectors = embed([text.lower() for text in (*unrelated, *rows, *columns)])
    if vectors is None:
        return None
    centred = vectors - vectors[: len(unrelated)].mean(axis=0)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9
    base, left, right = np.split(centred, [len(unrelated), len(unrelated) + len(rows)])
    usual = (base @ base.T)[np.triu_indices(len(base), 1)]
    scores: Matrix = left @ right.T / usual.std()
    return scores
