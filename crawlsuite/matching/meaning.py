"""How alike two words are in meaning, on a scale that is the same for every model."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from crawlsuite.matching.bags import Array
from crawlsuite.matching.neighbours import SCALE, whole

Embed = Callable[[list[str]], NDArray[np.float32] | None]

# A model puts the words that it does not know close together. These show how close.
_STRANGERS = (
    "brelko zanuvi korvex mipala tessuno quorra dravik olmeta fenzo wubrin halvor sintra pokra "
    "velum jaxo nurel gratis item thing kel dor vas tri nok ebo skrz płom řeva штор мавик "
    "schnelb ardeau lumina proxo natura maxi"
)
_NEAREST_STRANGERS = 3
_AT_ONCE = 4096


def likeness(embed: Embed, words: list[str], firsts: Array, seconds: Array) -> Array:
    """For pairs of positions in `words`: 1 for one meaning, 0 for no more than by chance."""
    pairs, back = np.unique(firsts * len(words) + seconds, return_inverse=True)
    used, rows = np.unique(np.divmod(pairs, len(words)), return_inverse=True)
    vectors = embed([*(words[n] for n in used), *_STRANGERS.split()]) if len(pairs) else None
    if vectors is None:
        return np.zeros(len(firsts))
    vectors, strangers = np.split(whole(vectors), [len(used)])
    nearest = np.sort(vectors @ strangers.T)[:, -_NEAREST_STRANGERS:]
    by_chance = nearest.mean(axis=1) / SCALE**2
    left, right = rows.reshape(2, -1)
    cosines = np.concatenate(
        [
            np.einsum("ij,ij->i", vectors[left[n:][:_AT_ONCE]], vectors[right[n:][:_AT_ONCE]])
            for n in range(0, len(pairs), _AT_ONCE)
        ]
    )
    floor = np.minimum((by_chance[left] + by_chance[right]) / 2, 0.9)
    return np.asarray(np.clip((cosines / SCALE**2 - floor) / (1 - floor), 0, 1)[back])
