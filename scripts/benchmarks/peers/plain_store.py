"""A plain Scrapy spider for the gutenberg model: parsel, and one peewee write for each item."""

from collections.abc import AsyncIterator, Iterator
from typing import Any

from peewee import FloatField, Model, SqliteDatabase, TextField
from price_parser import Price
from scrapy import Request, Spider
from scrapy.http import Response

db = SqliteDatabase("app.db", pragmas={"journal_mode": "wal", "synchronous": "normal"})


class Products(Model):
    url = TextField(unique=True)
    name = TextField()
    sku = TextField(null=True)
    price = FloatField()
    size = TextField(null=True)
    category = TextField()
    description = TextField()
    images = TextField()

    class Meta:
        database = db


class Save:
    def open_spider(self) -> None:
        db.create_tables([Products])

    def process_item(self, item: dict[str, Any]) -> dict[str, Any]:
        Products.insert(item).on_conflict(conflict_target=[Products.url], update=item).execute()
        return item


class PlainStore(Spider):
    name = "plain_store"
    base_url: str
    custom_settings = {  # noqa: RUF012
        "ITEM_PIPELINES": {Save: 1},
        "CONCURRENT_REQUESTS_PER_DOMAIN": 5,
        "ROBOTSTXT_OBEY": True,
    }

    async def start(self) -> AsyncIterator[Request]:
        yield Request(self.base_url)

    def parse(self, response: Response) -> Iterator[Request]:
        yield from response.follow_all(_links(response, "ul.menu-type-1 li a"), self.listing)

    def listing(self, response: Response) -> Iterator[Request]:
        pages = _links(response, "div.module-pagination div.nums > a")
        yield from response.follow_all([u for u in pages if "SHOWALL" not in u], self.listing)
        products = [url.partition("?")[0] for url in _links(response, "div.item-title > a")]
        yield from response.follow_all(products, self.product)

    def product(self, response: Response) -> Iterator[dict[str, Any]]:
        css = response.css
        if price := Price.fromstring(css("span.price_value::text").get()).amount_float:
            yield {
                "url": response.url,
                "name": css("h1#pagetitle::text").get(),
                "sku": css("span.article__value::text").get(),
                "price": price,
                "size": css("span.price_measure::text").get(),
                "category": " / ".join(css("a.breadcrumbs__link ::text").getall()),
                "description": " ".join(css("div[itemprop=description] ::text").getall()),
                "images": " ".join(
                    css(".product-detail-gallery__picture::attr(data-src)").getall()
                ),
            }


def _links(response: Response, selector: str) -> list[str]:
    return response.css(f"{selector}::attr(href)").getall()
