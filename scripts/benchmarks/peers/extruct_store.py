"""A plain Scrapy spider for any shop: its sitemap, extruct, and one peewee write for each item."""

from collections.abc import Iterator
from typing import Any

import extruct  # type: ignore[import-untyped]
from scrapy.http import Response
from scrapy.spiders import SitemapSpider

SYNTAXES = ["json-ld", "microdata", "opengraph"]


class ExtructStore(SitemapSpider):
    name = "extruct_store"
    custom_settings = {  # noqa: RUF012
        "ITEM_PIPELINES": {"scripts.benchmarks.peers.plain_store.Save": 1},
        "CONCURRENT_REQUESTS_PER_DOMAIN": 5,
        "ROBOTSTXT_OBEY": True,
    }

    def __init__(self, url: str) -> None:
        super().__init__()
        self.sitemap_urls = [f"{url}/robots.txt"]

    def parse(self, response: Response) -> Iterator[dict[str, Any]]:
        found = extruct.extract(response.text, response.url, syntaxes=SYNTAXES, uniform=True)
        for thing in (thing for things in found.values() for thing in things):
            if thing.get("@type") == "Product" and (offers := thing.get("offers")):
                for offer in offers if isinstance(offers, list) else [offers]:
                    sku = offer.get("sku") or thing.get("sku")
                    yield {
                        "url": f"{response.url}#{sku}",
                        "name": thing["name"],
                        "sku": sku,
                        "price": float(offer.get("price") or offer["lowPrice"]),
                        "category": str(thing.get("category", "")),
                        "description": thing.get("description", ""),
                        "images": str(thing.get("image", "")),
                    }
