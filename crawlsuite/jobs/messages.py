"""Turns a message into an order, or says what is wrong with it."""

import json
import logging
from collections.abc import Callable
from typing import Any

from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings
from scrapy.spiderloader import get_spider_loader

from crawlsuite.extract.urls import as_typed, belongs_to, is_web_url
from crawlsuite.jobs.queries.jobs import BENCHMARK, CATEGORIES, CRAWL, REFRESH, Order
from crawlsuite.runs.spider import RunSpider
from crawlsuite.storage.models import LARGEST_ID

logger = logging.getLogger("bridge")

MAX_BYTES = 32 * 1024 * 1024
NOT_FOR_MESSAGES = {"base_url", "selectors"}
ANY_STORE = "store"
MOST_NAMED = 5  # Of the addresses that a message loses.


class BadMessage(ValueError):
    pass


class MessageReader:
    def __init__(self, settings: BaseSettings, address_of: Callable[[str], str | None]) -> None:
        """`address_of` gives a store's `crawlers.url`, by its selector."""
        loader = get_spider_loader(settings)
        spiders = {name: loader.load(name) for name in sorted(loader.list())}
        self._spiders = {name: cls for name, cls in spiders.items() if issubclass(cls, RunSpider)}
        self._plain_spiders = spiders.keys() - self._spiders.keys()
        self._address_of = address_of

    def read(self, frame: bytes) -> Order | None:
        """None if the message asks for nothing."""
        if len(frame) > MAX_BYTES:
            raise BadMessage(f"its {len(frame):,} bytes are over the limit of {MAX_BYTES:,}")
        try:
            message = json.loads(frame)
        except (ValueError, RecursionError) as error:
            raise BadMessage(f"it is not JSON: {error}") from None
        match _only_entry(message):
            case "Benchmark", number:
                return Order(BENCHMARK, _id(number), f"benchmark {number}")
            case "ProductCategoryMatch", number:
                return Order(CATEGORIES, _id(number), f"categories of hub {number}")
            case "Refresh", number:
                return Order(REFRESH, _id(number), f"refresh of hub {number}")
            case "Crawler", request:
                return self._store_order(request)
            case "Spider", {"name": str(name), **rest} if rest.keys() <= {"args"}:
                return self._crawl_order(name, rest.get("args", {}))
            case "Spider", _:
                raise BadMessage('Spider takes {"name": …, "args": {…}} and nothing else')
        raise BadMessage(
            "it is none of Crawler, Refresh, Benchmark, ProductCategoryMatch and Spider"
        )

    def _store_order(self, request: Any) -> Order | None:
        match _only_entry(request):
            case "Selector", str(selector):
                arguments: dict[str, Any] = {}
            case "SelectorProducts", [str(selector), list(urls)]:
                arguments = {"urls": urls}
            case _:
                raise BadMessage("Crawler takes a Selector, or SelectorProducts: [store, [URL, …]]")
        if hasattr(self._spiders.get(selector), "home"):
            return self._crawl_order(selector, arguments)
        if not (selector.isprintable() and self._address_of(selector)):
            raise BadMessage(f"there is no store {selector[:80]!r}")
        return self._crawl_order(ANY_STORE, arguments | {"store": selector})

    def _crawl_order(self, name: str, given: Any) -> Order | None:
        if name in self._plain_spiders:
            raise BadMessage(f"{name} is a plain Scrapy spider, which only `crawl` can run")
        if name not in self._spiders:
            raise BadMessage(f"there is no spider {name[:80]!r}, only {', '.join(self._spiders)}")
        if not isinstance(given, dict):
            raise BadMessage("args must be an object")
        spidercls = self._spiders[name]
        allowed = [
            argument for argument in spidercls.arguments() if argument not in NOT_FOR_MESSAGES
        ]
        if unknown := given.keys() - allowed:
            raise BadMessage(f"{name} takes {', '.join(allowed)}, and not {min(unknown)[:80]!r}")
        arguments = {key: _text(key, value) for key, value in given.items() if key != "urls"}
        store = arguments.get("store", name)
        address = self._address_of(store) or getattr(self._spiders.get(store), "home", None)
        is_placed = address or given.keys() & {"url", "urls"}
        if name == ANY_STORE and "store" in given and not is_placed:
            raise BadMessage(f"there is no store {store[:80]!r}, so it needs a url")
        if "url" in arguments and (fault := _fault(arguments["url"], store, address)):
            raise BadMessage(fault)
        if "urls" in given:
            if not (urls := _usable(_list(given["urls"]), store, address)):
                return None
            arguments["urls"] = json.dumps(urls)
        try:
            lock_name = spidercls(**arguments).lock_name
        except (UsageError, ValueError) as error:
            raise BadMessage(str(error)[:500]) from None
        return Order(CRAWL, name, lock_name, json.dumps(arguments, sort_keys=True))


def _only_entry(value: Any) -> tuple[str, Any] | None:
    return next(iter(value.items())) if isinstance(value, dict) and len(value) == 1 else None


def _id(value: Any) -> str:
    if type(value) is not int or not 0 < value <= LARGEST_ID:
        raise BadMessage(f"an id is a whole number from 1, not {str(value)[:80]!r}")
    return str(value)


def _text(name: str, value: Any) -> str:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = ",".join(value)
    if not isinstance(value, str | int) or not str(value).isprintable():
        raise BadMessage(f"{name} must be a line of text or a whole number")
    return str(int(value) if isinstance(value, bool) else value)


def _list(value: Any) -> list[Any]:
    """Never a file's path, which `-a urls=` would take."""
    if isinstance(value, str):
        try:
            value = json.loads(value) if value.lstrip().startswith("[") else [value]
        except (ValueError, RecursionError):
            raise BadMessage("urls is not a JSON list") from None
    if not isinstance(value, list):
        raise BadMessage("urls must be a list")
    return value


def _usable(urls: list[Any], store: str, address: str | None) -> list[str]:
    """The hub sends whatever people have uploaded, so a bad address costs only itself."""
    usable, faults = [], []
    for url in urls:
        if fault := _fault(url, store, address):
            faults.append(fault)
        else:
            usable.append(url)
    if faults:
        causes = "; ".join(faults[:MOST_NAMED] + ["…"] * (len(faults) > MOST_NAMED))
        if not usable:
            raise BadMessage(causes)
        logger.warning(
            "Skipped %d of %d addresses for %s: %s", len(faults), len(urls), store, causes
        )
    return list(dict.fromkeys(usable))


def _fault(url: Any, store: str, address: str | None) -> str | None:
    if not (isinstance(url, str) and url.isprintable() and is_web_url(url) and as_typed(url)):
        return f"{str(url)[:200]!r} is not an http(s) address"
    if address and not belongs_to(url, address):
        return f"{url[:200]} does not belong to {store}, at {address}"
    return None
