"""Boosted decision trees that give each block its chance of being the page's own text.

`scripts/train_article_model.py` makes `model.npz`, from Zyte's article-extraction-benchmark (MIT)
and Murrough Foley's WCXB (CC BY 4.0). The file holds numbers only.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from crawlsuite.articles.reading.arrays import Array, Page
from crawlsuite.articles.reading.features import block_features, page_summary
from crawlsuite.extract.forest import Forest


class Verdict(NamedTuple):
    is_story: bool
    chances: Array


class Model(NamedTuple):
    """Replies and teasers are clutter beside a story, but are the text of a thread or a listing.

    So `kind` first tells stories from other pages, and each has its own trees.
    """

    kind: Forest
    story: Forest
    other: Forest

    def judge(self, page: Page) -> Verdict:
        rows = block_features(page)
        is_story = bool(self.kind.chances(page_summary(page, rows))[0] > 0.5)
        return Verdict(is_story, (self.story if is_story else self.other).chances(rows))


@cache
def trained_model() -> Model:
    with (files(__package__) / "model.npz").open("rb") as file, np.load(file) as saved:
        arrays = [saved[name] for name in saved.files]
    return Model(Forest(*arrays[:3]), Forest(*arrays[3:6]), Forest(*arrays[6:]))
