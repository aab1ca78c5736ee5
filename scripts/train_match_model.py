"""Train the product matcher's trees, and report how they do on pairs that they have not seen.

Usage: python -m scripts.train_match_model [--check] FOLDER...

Each folder holds benchmarks.csv, products.csv and the true pairs in matches.csv.
"""

import argparse
import csv
import random
from pathlib import Path
from typing import NamedTuple

import lightgbm
import numpy as np

from crawlsuite.extract.forest import DEPTH, Forest
from crawlsuite.matching import score
from crawlsuite.matching.bags import Array
from crawlsuite.matching.entries import Entry, make_entry, same_size
from crawlsuite.matching.evidence import TRENDS
from crawlsuite.matching.index import Index
from scripts.forests import as_forest

FOLDS = 3
TREES = 100, 80
SETTINGS = {
    "objective": "binary",
    "max_depth": DEPTH,
    "num_leaves": 16,
    "learning_rate": 0.1,
    "min_data_in_leaf": 30,
    "lambda_l2": 10,
    "feature_fraction": 0.5,
    "max_bin": 63,
    "num_threads": 1,
    "verbose": -1,
}
# Shares of the benchmarks and products kept, and the view's weight. Real hubs are often small,
# and real stores lack much of what a hub sells, so the best candidate is often wrong.
VIEWS = (1, 1, 1), (0.15, 1, 0.6), (0.4, 0.4, 0.6)
SMALL_SET = 500  # Benchmarks. Parts of a smaller set are drawn several times.


class View(NamedTuple):
    """A set, or a random part of it, with its candidate pairs."""

    name: str
    is_whole: bool
    weight: float
    ours: Index
    theirs: Index
    truth: set[tuple[int, int]]
    fold: Array  # Of each of our items.
    pairs: score.Pairs

    def labels(self, pairs: score.Pairs) -> Array:
        """1, 0, or NaN where no sizes agree: a set says nothing about such a pair."""
        same = {(self.ours.item_of[b], self.theirs.item_of[p]) for b, p in self.truth}
        keys = zip(pairs.items.tolist(), pairs.others.tolist(), strict=True)
        return np.array(
            [1 if key in same else 0 if self.comparable(*key) else np.nan for key in keys]
        )

    def comparable(self, item: int, other: int) -> list[tuple[int, int]]:
        """The pairs of entries that do not differ in size."""
        return [
            (b, p)
            for b in self.ours.members[item]
            for p in self.theirs.members[other]
            if same_size(self.ours.entries[b].size, self.theirs.entries[p].size) is not False
        ]


Judged = list[tuple[View, score.Pairs, Array]]


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def entry(row: dict[str, str]) -> Entry:
    price, amount = (float(row.get(column) or 0) for column in ("price", "amount"))
    texts = row["sku"], row["category"], row["description"]
    return make_entry(row["name"], *texts, price, amount, row.get("units"))


def views(folder: Path) -> list[View]:
    rng = random.Random(0)
    tables = read(folder / "benchmarks.csv"), read(folder / "products.csv")
    matches = [(row["benchmark_id"], row["product_id"]) for row in read(folder / "matches.csv")]
    # Benchmarks of one product share a fold.
    family = dict(sorted(matches))
    fold = {
        row["id"]: random.Random(family.get(row["id"], row["id"])).randrange(FOLDS)
        for row in tables[0]
    }
    made = []
    for *shares, weight in VIEWS + VIEWS[1:] * (3 if len(tables[0]) < SMALL_SET else 0):
        sides = [
            [r for r in rows if rng.random() < s] for rows, s in zip(tables, shares, strict=True)
        ]
        ours, theirs = (Index([entry(row) for row in side], None) for side in sides)
        left, right = ({row["id"]: n for n, row in enumerate(side)} for side in sides)
        truth = {(left[b], right[p]) for b, p in matches if b in left and p in right}
        folds = np.array([fold[sides[0][members[0]]["id"]] for members in ours.members])
        pairs = score.candidates(ours, np.arange(len(ours)), theirs)
        weight *= (1000 / len(tables[0])) ** 0.7
        made.append(View(folder.name, shares == [1, 1], weight, ours, theirs, truth, folds, pairs))
    return made


def grow(parts: list[tuple[View, score.Pairs]], trends: list[int], trees: int) -> Forest:
    table = np.vstack([pairs.evidence for _, pairs in parts])
    labels = np.concatenate([view.labels(pairs) for view, pairs in parts])
    weights = np.concatenate([np.full(len(pairs.items), view.weight) for view, pairs in parts])
    known = ~np.isnan(labels)
    data = lightgbm.Dataset(table[known], labels[known], weight=weights[known])
    return as_forest(lightgbm.train(SETTINGS | {"monotone_constraints": trends}, data, trees))


def part(view: View, pairs: score.Pairs, folds: set[int]) -> score.Pairs:
    chosen = np.isin(view.fold[pairs.items], list(folds))
    return score.Pairs(*(array[chosen] for array in pairs))


def with_rivals(view: View, folds: set[int], alone: Forest) -> score.Pairs:
    return score.beside_rivals(view.ours, view.theirs, part(view, view.pairs, folds), alone)


def train(seen: list[View], folds: set[int]) -> tuple[Forest, Forest]:
    alone = grow([(view, part(view, view.pairs, folds)) for view in seen], TRENDS, TREES[0])
    rivalled = [(view, with_rivals(view, folds, alone)) for view in seen]
    return alone, grow(rivalled, score.RIVAL_TRENDS, TREES[1])


def judge(forests: tuple[Forest, Forest], unseen: list[View], folds: set[int]) -> Judged:
    rivalled = [(view, with_rivals(view, folds, forests[0])) for view in unseen if view.is_whole]
    return [
        (v, pairs, score.final_chances(v.ours, v.theirs, pairs, forests[1]))
        for v, pairs in rivalled
    ]


def figures(judged: Judged, cuts: Array) -> dict[str, tuple[Array, float]]:
    """Each set's F1 at every cut, and its recall@1. A pair in other sizes is no match."""
    result = {}
    for name, view in {view.name: view for view, _, _ in judged}.items():
        rows = sorted(
            (chance, benchmark, product)
            for other, pairs, chances in judged
            if other is view
            for item, their, chance in zip(pairs.items, pairs.others, chances, strict=True)
            for benchmark, product in view.comparable(item, their)
        )
        is_true = np.array([row[1:] in view.truth for row in rows])
        kept = np.array([row[0] for row in rows]) >= cuts[:, None]
        f1 = 2 * (kept & is_true).sum(axis=1) / (kept.sum(axis=1) + len(view.truth))
        best = {benchmark: product for _, benchmark, product in rows}
        result[name] = f1, len(best.items() & view.truth) / len(dict(view.truth))
    return result


def report(title: str, results: dict[str, tuple[Array, float]], at: int) -> None:
    print(title)
    for name, (f1, recall) in results.items():
        print(f"  {name:15} F1 {f1[at]:.1%} (best cut {f1.max():.1%}), recall@1 {recall:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--check", action="store_true", help="also leave out each set in turn")
    arguments = parser.parse_args()
    everything = [view for folder in arguments.folders for view in views(folder)]
    folds, cuts = set(range(FOLDS)), np.arange(0.3, 0.7, 0.02)

    judged = [
        row
        for fold in folds
        for row in judge(train(everything, folds - {fold}), everything, {fold})
    ]
    results = figures(judged, cuts)
    at = int(np.argmax(sum(f1 for f1, _ in results.values())))
    report(f"Cross-validated, cut at {cuts[at]:.2f}", results, at)
    alone, among_rivals = train(everything, folds)
    np.savez_compressed(
        Path(score.__file__).with_name("model.npz"), *alone, *among_rivals, cuts[at]
    )
    if arguments.check:
        judged = []
        for name in results:
            forests = train([view for view in everything if view.name != name], folds)
            judged += judge(forests, [view for view in everything if view.name == name], folds)
        report("Trained on the other sets", figures(judged, cuts), at)


if __name__ == "__main__":
    main()
