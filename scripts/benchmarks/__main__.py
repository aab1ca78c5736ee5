"""Times crawlsuite beside its peers. Run it on an otherwise idle machine."""

import argparse
import importlib
import tempfile
from pathlib import Path

from scripts.benchmarks.harness import Bench

SUITES = (
    "stores",
    "directory",
    "articles",
    "metadata",
    "matching",
    "jobs",
    "side_by_side",
    "shops",
    "listings",
    "recordings",
    "refresh",
    "tables",
    "write_lock",
    "interfaces",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"of: {', '.join(SUITES)}")
    parser.add_argument("--repeat", type=int, default=3, help="runs whose median counts")
    parser.add_argument("--data", type=Path, help="the folder of labelled evaluation sets")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()!r}")
    for suite in options.suites or SUITES:
        print(f"\n== {suite} ==")
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder), options.repeat, options.data and options.data.resolve())
            importlib.import_module(f"scripts.benchmarks.{suite}").run(bench)


main()
