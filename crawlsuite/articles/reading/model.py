"""Boosted decision trees that give each block its chance of being article text.

`scripts/train_article_model.py` makes `model.npz`, from Zyte's article-extraction-benchmark (MIT)
and Murrough Foley's WCXB (CC BY 4.0). The file holds numbers only.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from crawlsuite.articles.reading.features import Array, Page, block_features, context_features
from crawlsuite.extract.forest import Forest


class Model(NamedTuple):
    """Blocks are judged alone, then again in the light of the verdicts around them."""

    alone: Forest
    in_context: Forest

    def chances(self, page: Page) -> Array:
        rows = block_features(page)
        context = context_features(page, self.alone.chances(rows))
        return self.in_context.chances(np.hstack((rows, context)))


@cache
def trained_model() -> Model:
    with (files(__package__) / "model.npz").open("rb") as file, np.load(file) as saved:
        arrays = [saved[name] for name in saved.files]
    return Model(Forest(*arrays[:3]), Forest(*arrays[3:]))
