"""A crawl that is held up by its own core has workers read pages, and to the same result."""

import asyncio
import math
from multiprocessing.context import SpawnContext, SpawnProcess

import pytest

from crawlsuite.extract.selectors import Selectors
from crawlsuite.runs.workers import Workers
from crawlsuite.shops import readers
from crawlsuite.shops.any_page import read_document
from crawlsuite.shops.visit import Visit
from tests.shops.model import ModelShop
from tests.shops.offline import Crawl, stored_prices
from tests.shops.test_frame import page

HTML = page(7).replace("<footer>", '<noscript><a href="/plain">Plain</a></noscript><footer>')


@pytest.fixture(scope="module")
def workers():
    return Workers("crawlsuite.shops.any_page", 1)


@pytest.fixture
def busy(workers, monkeypatch):
    monkeypatch.setattr(readers, "shared_workers", lambda: workers)
    monkeypatch.setattr(readers, "_TRIAL", 1)
    monkeypatch.setattr(readers, "_BUSY", -1)


def visit(**selectors):
    return Visit(HTML, "https://shop.example/p/7", Selectors(**selectors))


def read_apart(*visits):
    """Those of the visits that a worker has read."""

    async def scenario():
        await asyncio.gather(*map(readers.Readers().read, visits))

    asyncio.run(scenario())
    return [one for one in visits if one.read_apart]


@pytest.mark.usefixtures("busy")
@pytest.mark.parametrize("selectors", [{}, {"price": ".price"}, {"price": ".gone"}])
def test_a_worker_reads_what_the_crawl_would(selectors):
    [apart], here = read_apart(visit(**selectors)), visit(**selectors)
    assert (apart.best, apart.page, apart.cards) == (here.best, here.page, here.cards)
    assert apart.best.products[0].price == 17.5
    assert apart.document.tree.html == here.document.tree.html


@pytest.mark.usefixtures("busy")
def test_pages_do_not_pile_up_for_the_workers():
    assert 0 < len(read_apart(*(visit() for _ in range(50)))) < 20


@pytest.mark.usefixtures("busy")
def test_a_page_that_fails_in_a_worker_is_left_to_the_crawl():
    assert not read_apart(Visit(HTML, "https://[shop/", Selectors()))


@pytest.mark.usefixtures("busy", "database")
@pytest.mark.parametrize("lacking", [(SpawnContext, "RLock"), (SpawnProcess, "start")])
def test_a_machine_that_cannot_start_a_worker_loses_no_page(lacking, monkeypatch):
    def refuse(*_):
        attempts.append(1)
        raise OSError("Resource temporarily unavailable")

    attempts, shop = [], ModelShop(has_sitemap=False)
    monkeypatch.setattr(*lacking, refuse)
    monkeypatch.setattr(readers, "_TRIAL", 10)
    monkeypatch.setattr(readers, "shared_workers", lambda: Workers("crawlsuite.shops.any_page", 1))
    crawl = Crawl(shop)
    assert crawl.is_complete
    assert stored_prices() == shop.prices()
    assert 0 < len(attempts) <= len(crawl.asked) / 10


@pytest.mark.usefixtures("busy")
def test_selectors_need_no_worker():
    assert not read_apart(visit(name="h1", price=".price"))


@pytest.mark.usefixtures("busy")
def test_a_crawl_that_waits_for_the_shop_uses_no_worker(monkeypatch):
    monkeypatch.setattr(readers, "_BUSY", math.inf)
    assert not read_apart(visit())


@pytest.mark.usefixtures("busy", "database")
def test_a_whole_shop(monkeypatch):
    def read_here(page, url, **options):
        assert "/product/" not in url
        return read_document(page, url, **options)

    monkeypatch.setattr("crawlsuite.shops.any_page.read_document", read_here)
    shop = ModelShop(9, has_sitemap=False)
    assert Crawl(shop).is_complete
    assert stored_prices() == shop.prices()
