"""The rows of `stores list`."""

from typing import Any

from crawlsuite.jobs.health import TROUBLED, store_health
from crawlsuite.jobs.queries import stores as queries
from crawlsuite.loading.queries.unfinished import of_stores, unfinished_loads
from crawlsuite.shops.queries.stores import stores_of
from crawlsuite.storage.models import Store


def list_stores(hub_id: int | None = None) -> list[dict[str, Any]]:
    rows = []
    for store in stores_of(hub_id):
        held, health = queries.holdings(store), store_health(store)
        troubles = [_trouble(health["whole"]), *unfinished_loads(of_stores(Store.id == store.id))]
        rows.append(
            {
                "name": store.name,
                "hub": store.hub_id,
                "url": health["url"],
                "tracked": health["coverage"],
                "products": held.products,
                "matches": held.matches,
                "last_good_crawl": queries.last_good_crawl(store),
                "trouble": " ".join(filter(None, troubles)) or None,
            }
        )
    return rows


def _trouble(run: dict[str, Any] | None) -> str | None:
    """What kept the last whole crawl from being complete."""
    if not run or run["status"] not in TROUBLED:
        return None
    return "; ".join([run["status"], *map(_worded, run["problems"])])


def _worded(problem: dict[str, Any]) -> str:
    advice = f" To accept it, refresh with -a accept={problem['hold']}" if problem["hold"] else ""
    return f"{problem['cause']}{advice}"
