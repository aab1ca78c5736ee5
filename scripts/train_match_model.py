"""Train the product matcher's trees, and report how they do on sets that they have not seen.

Usage: python -m scripts.train_match_model [--check] [--measure FOLDER] [--model NAME] FOLDER...

Each folder holds benchmarks.csv, products.csv and the true pairs in matches.csv. Folders whose
names agree up to a hyphen hold the same pairs, and are left out together.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle, product
from pathlib import Path
from typing import NamedTuple

import lightgbm
import numpy as np

from crawlsuite.extract.forest import DEPTH, Forest
from crawlsuite.matching import chances, score
from crawlsuite.matching.bags import Array
from crawlsuite.matching.chances import Model, Pairs, Standing
from crawlsuite.matching.embedder import SMALL_MODEL
from crawlsuite.matching.entries import same_size
from crawlsuite.matching.evidence import TRENDS
from crawlsuite.matching.index import Index
from crawlsuite.matching.meaning import Embed
from crawlsuite.matching.price_level import price_level
from scripts.forests import as_forest
from scripts.match_examples import invent
from scripts.match_sets import Labelled, Remembered, index_of, read_set
from scripts.match_translation import translate

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
TREES, DRAFT_TREES = (160, 120), 60
LIKELY_UNLISTED = 0.7
SETTINGS = {
    "objective": "binary",
    "max_depth": DEPTH,
    "num_leaves": 20,
    "learning_rate": 0.1,
    "min_data_in_leaf": 30,
    "lambda_l2": 10,
    "feature_fraction": 0.35,
    "max_bin": 63,
    "num_threads": 1,
    "verbose": -1,
}
# Shares of the benchmarks and products kept. Real hubs are often small, and real stores lack much
# of what a hub sells, so the best candidate is often wrong.
PARTS = (1, 1), (0.6, 0.5), (0.15, 1), (0.4, 0.8), (0.3, 0.25)
TRANSLATED = 700  # Benchmarks of each English set.
TRANSLATED_PARTS = 1, 0.7, 0.4
INVENTED, INVENTED_WEIGHT = 100, 0.4


class Lesson(NamedTuple):
    table: Array
    labels: Array
    weights: Array


class View(NamedTuple):
    """One store of a set, or a random part of it, with its candidate pairs."""

    labelled: Labelled
    ours: Index
    theirs: Index
    pairs: Pairs
    claims: Pairs
    samples: tuple[Pairs, Pairs]
    labels: dict[tuple[int, int], bool]
    weight: float

    def standing(self, alone: Forest) -> Standing:
        pairs = chances.hopeful(self.pairs, alone)
        return chances.beside_rivals(
            self.ours, self.theirs, pairs, self.claims, alone, chances.overlap(self.samples, alone)
        )

    def ids(self, item: int, other: int) -> set[tuple[str, str, str]]:
        """What names these two items' rows in every view of the set."""
        name, ours, theirs = self.labelled[:3]
        rows = product(self.ours.members[item], self.theirs.members[other])
        return {(name, ours[b]["id"], theirs[p]["id"]) for b, p in rows}

    def lesson(self, pairs: Pairs) -> Lesson:
        keys = zip(pairs.items.tolist(), pairs.others.tolist(), strict=True)
        labels = np.array([self.labels.get(key, np.nan) for key in keys])
        known = ~np.isnan(labels)
        return Lesson(pairs.evidence[known], labels[known], np.full(known.sum(), self.weight))

    def lesson_among_rivals(self, alone: Forest) -> Lesson:
        """Two packs of different sizes have no label, unless the set disregards sizes."""
        standing = self.standing(alone)
        counts = standing.fits | (self.labelled.non_matches is not None)
        return self.lesson(Pairs(*(array[counts] for array in standing.pairs)))

    def marks(self, model: Model) -> list[tuple[float, bool]]:
        everything, standing = list(range(len(self.ours.entries))), self.standing(model.alone)
        level = price_level(self.ours, self.theirs, self.samples, model.alone)
        found = score.judge(self.ours, self.theirs, everything, standing, model, level, 0.1)
        return self.labelled.marked(list(found))


def view(labelled: Labelled, embed: Embed | None, weight: float = 1) -> View:
    ours, theirs = index_of(labelled.benchmarks, embed), index_of(labelled.products, embed)
    pairs = chances.candidates(ours, np.arange(len(ours)), theirs, embed)
    claims = chances.claims_on(ours, theirs, pairs.others, embed)
    labels = {}
    for item, other in zip(pairs.items.tolist(), pairs.others.tolist(), strict=True):
        rows = [
            score.Scored(b, p, 0, same_size(ours.entries[b].size, theirs.entries[p].size), None)
            for b in ours.members[item]
            for p in theirs.members[other]
        ]
        if marks := labelled.marked(rows):
            labels[item, other] = any(is_right for _, is_right in marks)
    return View(
        labelled, ours, theirs, pairs, claims, chances.samples(ours, theirs, embed), labels, weight
    )


def views_of(sets: list[Labelled], embeds: list[Embed]) -> Iterator[View]:
    """The trees see each model's vectors and none, so that a score means the same with any."""
    rng = random.Random(0)
    for labelled in sets:
        weight = min(2, 700 / len(labelled.matches))
        for shares, embed in zip(
            PARTS, (embeds[0], embeds[-1], embeds[0], None, embeds[0]), strict=True
        ):
            ours, theirs = (
                [row for row in rows if rng.random() < share]
                for rows, share in zip(
                    (labelled.benchmarks, labelled.products), shares, strict=True
                )
            )
            part = labelled._replace(benchmarks=ours, products=theirs)
            yield from (view(store, embed, weight) for store in part.stores())
        is_english = 2 * sum(row["name"].isascii() for row in labelled.benchmarks) > len(
            labelled.benchmarks
        )
        for share in TRANSLATED_PARTS if is_english else ():
            ours = rng.sample(labelled.benchmarks, min(TRANSLATED, len(labelled.benchmarks)))
            theirs = [row for row in labelled.products if rng.random() < share]
            part = labelled._replace(benchmarks=ours, products=theirs)
            yield view(*translate(part, embeds[0]), 2 * weight)
    turns = cycle((embeds[0], embeds[-1], embeds[0], None, embeds[0]))
    for seed, turn in zip(range(INVENTED), turns, strict=False):
        yield view(invent(seed), turn, INVENTED_WEIGHT)


def grow(lessons: list[Lesson], trends: list[int], trees: int) -> Forest:
    table, labels, weights = (np.concatenate(arrays) for arrays in zip(*lessons, strict=True))
    data = lightgbm.Dataset(table, labels, weight=weights)
    return as_forest(lightgbm.train(SETTINGS | {"monotone_constraints": trends}, data, trees))


def without_doubtful_labels(views: list[View], alone: Forest) -> list[View]:
    """A real set that lists only matches misses some, which would teach doubt of equal names.

    A pair that looks like a match in one view is left out of all, as translation disguises it.
    """
    likely: set[tuple[str, str, str]] = set()
    for seen in views:
        if seen.labelled.non_matches is None and seen.labelled.name != "invented":
            items, others, evidence = seen.pairs
            is_likely = chances.chances_of(alone, evidence) > LIKELY_UNLISTED
            for pair in zip(items[is_likely].tolist(), others[is_likely].tolist(), strict=True):
                if seen.labels.get(pair) is False:
                    likely |= seen.ids(*pair)

    def sure(seen: View) -> dict[tuple[int, int], bool]:
        labels = seen.labels.items()
        return {pair: same for pair, same in labels if same or likely.isdisjoint(seen.ids(*pair))}

    return [seen._replace(labels=sure(seen)) for seen in views]


def train(views: list[View]) -> Model:
    draft = grow([seen.lesson(seen.pairs) for seen in views], TRENDS, DRAFT_TREES)
    views = without_doubtful_labels(views, draft)
    alone = grow([seen.lesson(seen.pairs) for seen in views], TRENDS, TREES[0])
    rivalled = [seen.lesson_among_rivals(alone) for seen in views]
    return Model(alone, grow(rivalled, chances.RIVAL_TRENDS, TREES[1]))


def origin(labelled: Labelled) -> str:
    return labelled.name.partition("-")[0]


def report(unseen: list[tuple[Labelled, Model]], embeds: list[Embed]) -> None:
    print("Precision / recall / F1 with each model, then with none")
    tenths = defaultdict(list)
    for labelled, model in unseen:
        cells = []
        for embed in (*embeds, None):
            marks = [
                mark for store in labelled.stores() for mark in view(store, embed).marks(model)
            ]
            cells.append(" / ".join(f"{figure:.3f}" for figure in labelled.quality(marks)))
            for chance, is_right in marks if embed is embeds[0] else ():
                tenths[int(chance * 10)].append(is_right)
        print(f"  {labelled.name:18}", *cells, sep="   ", flush=True)
    print("Right in each tenth of the score, with the first model")
    for tenth, right in sorted(tenths.items()):
        print(f"  from {tenth / 10}: {np.mean(right):.0%} of {len(right)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--measure", action="append", default=[], type=Path, help="never learnt")
    parser.add_argument("--model", default=MULTILINGUAL, help="the multilingual model")
    parser.add_argument("--check", action="store_true", help="also leave out each set in turn")
    arguments = parser.parse_args()
    embeds: list[Embed] = [Remembered(arguments.model), Remembered(SMALL_MODEL)]
    sets = [read_set(folder) for folder in arguments.folders]
    views = list(views_of(sets, embeds))
    model = train(views)
    np.savez_compressed(
        Path(score.__file__).with_name("model.npz"), *model.alone, *model.among_rivals
    )
    unseen = [(read_set(folder), model) for folder in arguments.measure]
    for name in sorted(set(map(origin, sets))) if arguments.check else ():
        model = train([seen for seen in views if origin(seen.labelled) != name])
        unseen += [(labelled, model) for labelled in sets if origin(labelled) == name]
    report(unseen, embeds)


if __name__ == "__main__":
    main()
