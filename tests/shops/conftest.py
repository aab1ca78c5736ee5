import pytest

from crawlsuite.demo.shops import Shop
from crawlsuite.storage.database import db, open_database


class Store:
    """A model shop, and crawls of it."""

    def __init__(self, work, name="gutenberg", wrap=lambda site: site, **options):
        self.work, self.name = work, name
        self.shop = Shop(name, **options)
        self.site = wrap(self.shop)
        self.address = work.serve(self.site)

    def start(self, *words, **arguments):
        self.shop.hits.clear()
        words += ("-s", "RETRY_TIMES=0")
        return self.work.start("crawl", self.name, *words, base_url=self.address, **arguments)

    def crawl(self, *words, status=0, **arguments):
        return self.work.finish(self.start(*words, **arguments), status)

    def rows(self):
        columns = "id, url, name, sku, price, amount, units, category, description, embedding"
        return self.work.sql(f"SELECT {columns} FROM products ORDER BY id")

    def id_of(self, record):
        ids = self.work.column("SELECT id FROM products WHERE url LIKE ?", f"%{record.path}")
        return ids[0] if ids else None


@pytest.fixture
def new_store(work):
    return lambda *args, **options: Store(work, *args, **options)


@pytest.fixture
def store(new_store):
    """Crawled once already."""
    store = new_store()
    store.crawl()
    return store


@pytest.fixture
def database(tmp_path, monkeypatch):
    """For crawls in this process."""
    monkeypatch.chdir(tmp_path)
    open_database(str(tmp_path / "app.db"))
    yield db
    db.close()
