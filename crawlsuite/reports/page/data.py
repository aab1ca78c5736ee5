"""Gathers what the page draws."""

from collections import defaultdict
from typing import Any

from crawlsuite.matching.entries import pack_size
from crawlsuite.reports.policy import Policy
from crawlsuite.reports.prices import compare, size_label
from crawlsuite.reports.queries import overview
from crawlsuite.reports.queries.overview import Values
from crawlsuite.runs.account import ITEM_OUTCOMES, PAGE_OUTCOMES, URLS_SHOWN
from crawlsuite.storage.database import db
from crawlsuite.storage.timestamps import timestamp

RUNS_PER_SUBJECT = 20

BENCHMARK_FIELDS = (
    *("sku", "name", "price", "size", "unit", "currency", "unit_price"),
    *("cheapest", "median", "vs_cheapest", "vs_median"),
)
OFFER_FIELDS = (
    *("product_id", "store", "name", "url", "score", "is_confirmed", "is_other_size"),
    *("price", "currency", "size", "unit_price", "is_best", "excluded"),
)


def gather(hub_id: int, policy: Policy | None) -> Values:
    with db.atomic():  # One snapshot, even while a crawl writes.
        benchmarks = [
            _pick(comparison, BENCHMARK_FIELDS)
            | {"offers": [_pick(offer, OFFER_FIELDS) for offer in comparison.offers]}
            for comparison in compare(hub_id, policy=policy)
        ]
        return {
            "hub": hub_id,
            "written_at": timestamp(),
            "stored": overview.count_stored(hub_id),
            "benchmarks": benchmarks,
            "histories": overview.price_histories(hub_id),
            "near_misses": [_with_sizes(miss) for miss in overview.near_misses(hub_id)],
            "crawls": _runs_by_subject(),
        }


def _pick(source: Any, names: tuple[str, ...]) -> Values:
    """What is unknown or false is left out, which keeps the file small."""
    return {
        name: round(value, 6) if isinstance(value, float) else value
        for name in names
        if (value := getattr(source, name)) is not None and value is not False
    }


def _with_sizes(miss: Values) -> Values:
    ours = pack_size(miss["ours"], miss.pop("our_amount"), miss.pop("our_units"))
    theirs = pack_size(miss["theirs"], *map(miss.pop, ("amount", "units", "size_known")))
    return miss | {"our_size": size_label(ours), "size": size_label(theirs)}


def _runs_by_subject() -> list[list[Values]]:
    subjects = defaultdict(list)
    for run in overview.latest_runs(RUNS_PER_SUBJECT):
        if run.get("is_wrong_call"):
            continue
        if "pages" in run:  # A run that was killed left no account.
            run["pages"] = {name: run["pages"].get(name, 0) for name in PAGE_OUTCOMES}
            run["items"] = {name: run["items"].get(name, 0) for name in ITEM_OUTCOMES}
        run["problems"] = [
            {"cause": cause, "urls": urls[:URLS_SHOWN], "has_more": len(urls) > URLS_SHOWN}
            for cause, urls in run.get("problems", {}).items()
        ]
        subjects[run["subject"]].append(run)
    return list(subjects.values())
