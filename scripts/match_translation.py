"""A stand-in for translating one side of a real set, for want of labelled pairs in two languages.

Most words get a new spelling. Their vectors, and those of their names, keep the old meaning with
some noise, as the vectors of a translation do.
"""

import codecs
import re
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from crawlsuite.matching.meaning import Embed
from crawlsuite.matching.vocabulary import COLOURS, FILLERS, WEARERS
from scripts.match_sets import Labelled

TRANSLATED = 75  # Per cent of the words. The rest are names and loanwords.
WORD_NOISE, NAME_NOISE = (0.2, 1.5), (0.3, 0.8)
_WORD = re.compile(r"(?<![\w-])[a-z]{3,}(?![\w-])")


def translate(labelled: Labelled, embed: Embed) -> tuple[Labelled, Embed]:
    """The set with our names translated, and a model that knows the new language."""
    names = [row["name"].lower() for row in labelled.benchmarks]
    kept = {*(name.partition(" ")[0] for name in names), *COLOURS, *WEARERS, *FILLERS}
    foreign = {
        word: codecs.encode(word, "rot13") + "ov"
        for word in set(_WORD.findall(" ".join(names))) - kept
        if crc32(word.encode()) % 100 < TRANSLATED
    }
    english = {new: old for old, new in foreign.items()}

    def embed_both(texts: list[str]) -> NDArray[np.float32] | None:
        originals = [_reword(text, english) for text in texts]
        if (vectors := embed(originals)) is None:
            return None
        vectors = vectors.copy()
        for vector, text, original in zip(vectors, texts, originals, strict=True):
            if text != original:
                rng = np.random.default_rng(crc32(text.encode()))
                noise = rng.uniform(*(NAME_NOISE if " " in text else WORD_NOISE))
                vector += rng.normal(0, noise / len(vector) ** 0.5, len(vector))
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    ours = [
        row | {"name": _reword(name, foreign), "description": ""}
        for row, name in zip(labelled.benchmarks, names, strict=True)
    ]
    return labelled._replace(benchmarks=ours), embed_both


def _reword(text: str, dictionary: dict[str, str]) -> str:
    return _WORD.sub(lambda match: dictionary.get(match[0], match[0]), text)
