"""How each store, city and article source is doing, by its last whole crawl."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any

from crawlsuite.extract.urls import without_login
from crawlsuite.jobs.queries.flags import is_locked
from crawlsuite.jobs.queries.health import run_subjects, runs_of
from crawlsuite.jobs.queries.stores import NARROWING, locks_of
from crawlsuite.jobs.stores import coverage_of
from crawlsuite.runs.account import ITEM_OUTCOMES, PAGE_OUTCOMES, URLS_SHOWN
from crawlsuite.shops.queries.stores import stores_of
from crawlsuite.storage.models import Store

Values = dict[str, Any]

RUNS_SHOWN = 20
TROUBLED = "incomplete", "failed", "interrupted"


def crawl_health(hub_id: int) -> list[Values]:
    """The hub's stores and whatever else has been crawled, those that need a look first."""
    of_stores = {name for store in stores_of(None) for name in locks_of(store)}
    others = (
        {"name": subject} | _health([subject], lambda run: run["status"] != "trial")
        for subject in run_subjects()
        if subject not in of_stores
    )
    crawls = [*map(store_health, stores_of(hub_id)), *(each for each in others if each["runs"])]
    return sorted(crawls, key=lambda crawl: not crawl["needs_a_look"])


def store_health(store: Store) -> Values:
    coverage = coverage_of(store)
    return {
        "store_id": store.id,
        "name": store.name,
        "url": without_login(store.url),
        "products": store.num_products,
        "coverage": str(coverage),
        "is_paused": coverage.is_paused,
        "is_tracked": coverage.is_tracked,
    } | _health(locks_of(store), partial(_is_whole, pages=coverage.pages))


def _is_whole(run: Values, pages: list[str] | None) -> bool:
    """Whether it set out to read all that a refresh reads."""
    if run["status"] == "trial":
        return False
    if NARROWING.isdisjoint(run.get("arguments", ())):
        return True
    if pages is None:
        return False
    return run["status"] in TROUBLED or sum(run["pages"].values()) >= len(pages)


def _health(subjects: Collection[str], is_whole: Callable[[Values], bool]) -> Values:
    runs: list[Values] = []
    whole = None
    for run in runs_of(subjects):
        if run.get("is_wrong_call"):
            continue
        if run["status"] == "running" and not is_locked(run["subject"]):
            run["status"] = "interrupted"
        if len(runs) < RUNS_SHOWN:
            runs.append(_account(run) | {"is_partial": not is_whole(run)})
        if not whole and run["status"] != "running" and is_whole(run):
            whole = _account(run)
        if whole and len(runs) == RUNS_SHOWN:
            break
    problems = whole["problems"] if whole else []
    is_settled = problems and all(problem["is_kept"] for problem in problems)
    return {
        "whole": whole,
        "runs": runs,
        "is_running": any(run["status"] == "running" for run in runs),
        "needs_a_look": bool(whole and whole["status"] in TROUBLED and not is_settled),
    }


def _account(run: Values) -> Values:
    account = {name: run[name] for name in ("id", "status", "started_at", "finished_at")}
    if "pages" in run:  # A run that was killed left no counts.
        account["pages"] = {name: run["pages"].get(name, 0) for name in PAGE_OUTCOMES}
        account["items"] = {name: run["items"].get(name, 0) for name in ITEM_OUTCOMES}
        account["dropped"] = run.get("dropped", {})
    problems = [_problem(run, text, urls) for text, urls in run.get("problems", {}).items()]
    return account | {"notes": run.get("notes", []), "problems": problems}


def _problem(run: Values, text: str, urls: list[str]) -> Values:
    hold, cause = run.get("holds", {}).get(text, (None, text))
    return {
        "cause": cause,
        "hold": hold,
        "is_kept": hold in run.get("kept_holds", ()),
        "urls": urls[:URLS_SHOWN],
        "has_more": len(urls) > URLS_SHOWN,
    }
