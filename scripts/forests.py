"""Turns LightGBM's trees into the arrays that crawlsuite evaluates with numpy alone."""

from typing import Any

import lightgbm
import numpy as np

from crawlsuite.extract.forest import DEPTH, Forest


def as_forest(booster: lightgbm.Booster) -> Forest:
    trees = booster.dump_model()["tree_info"]
    shape = (len(trees), 2 ** (DEPTH + 1))
    forest = Forest(np.zeros(shape, int), np.zeros(shape, "f4"), np.zeros(shape, "f4"))

    def copy(tree: int, index: int, node: dict[str, Any]) -> None:
        if index >= 2**DEPTH:
            forest.value[tree, index] = node["leaf_value"]
            return
        forest.feature[tree, index] = node.get("split_feature", 0)
        forest.threshold[tree, index] = node.get("threshold", 0)
        copy(tree, 2 * index, node.get("left_child", node))  # An early leaf fills its subtree.
        copy(tree, 2 * index + 1, node.get("right_child", node))

    for number, tree in enumerate(trees):
        copy(number, 1, tree["tree_structure"])
    return forest
